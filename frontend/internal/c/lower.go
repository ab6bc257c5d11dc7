// Package c lowers C to the control-flow graph.
//
// Lowering makes the rules of the language explicit. Unsigned arithmetic and narrowing
// conversions become remainders. Undefined behaviour ends the run, at an implicit assumption,
// so that no counterexample relies on it; only an uninitialised local is an input instead.
// Where the order of operands matters, an input chooses it. For example,
//
//	unsigned u = n + 1;
//
// becomes the assumption n + 1 <= 2147483647, and then u := (n + 1) mod 4294967296.
//
// A scalar whose address is never taken is a variable, and all else lies in memory: see place.go and scope.go.
package c

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/c/syntax"
	"bicorn/internal/source"
	"bicorn/logic/ltl"
	"bicorn/logic/term"
)

// Options says how to read a file and what to ask of it.
type Options struct {
	syntax.Options
	Math                   bool   // integers are unbounded
	Property               string // as cfg.Program.Property
	Entry                  string // the function at which runs start; main if empty
	Probes                 []*cfg.Probe
	Formula                *ltl.Spec
	AllowThreads           bool
	Partial, VolatileInput bool // as in frontend.Options

	edit func(*cfg.Program) // as for cfg.Program.Edited
}

// A lowering holds what all functions of a program share.
type lowering struct {
	*cfg.Program
	Options
	threading
	unit  *syntax.Unit
	entry *syntax.Func
	sites map[*syntax.Stmt][]*site

	variant cfg.Variant // or 0 for the graph itself

	functions    map[*syntax.Func]*function
	queue        []*function
	globals      map[*syntax.Var]*cfg.Var
	constants    map[*syntax.Var]value
	evaluating   map[*syntax.Var]bool // static variables whose initial value is being computed
	names        map[string]int       // how many globals have each name
	ranges       map[syntax.Type]*cfg.Range
	roles        map[*syntax.Func]role
	learnt       map[*syntax.Func]*accesses // nil while in progress
	remarks      []remark
	models       map[modelKey]*function
	outsideSteps map[*cfg.Edge]outsideStep
	quoted       map[*syntax.Expr]value
	provisos     map[*syntax.Expr]*term.Term // without which one that is quoted has no value
	puns         *puns                       // nil until findPuns is asked

	layouts   map[layoutKey]*cfg.Type
	statics   map[*syntax.Var]*object
	literals  map[string]*object
	codes     map[*syntax.Func]*object
	named     map[*term.Term]*object   // by the term for their number
	untyped   map[*term.Term]*cfg.Site // likewise, the blocks whose type a conversion may tell
	allocates bool                     // the program may allocate blocks; only known if the property is about them
	rounding  *cfg.Var                 // see findRounding
	exposes   bool                     // what has been lowered turns a pointer into an integer
	seesBits  bool                     // the program may look at the bits of a float, in memory or by its sign
	hasStrays bool                     // see stray.go
	floats    bool                     // some expression has a floating type
}

// Lower reads f and returns its graph. Only the functions that the entry can call are in it.
func Lower(ctx context.Context, f *source.File, o Options) (*cfg.Program, error) {
	l, err := lower(ctx, f, o)
	if err != nil {
		return nil, err
	}
	return l.Program, nil
}

func lower(ctx context.Context, f *source.File, o Options) (*lowering, error) {
	f = f.EndingLinesAtCR()
	unit, sites, err := parse(ctx, f, o)
	if err != nil {
		return nil, err
	}
	l, err := lowerUnit(f, unit, sites, o, 0)
	if err != nil || len(o.Probes) > 0 {
		return l, err
	}
	if len(l.Nodes) > hugeGraph {
		unit = nil
	}
	again := func(o Options, v cfg.Variant) (_ *cfg.Program, err error) {
		tree := unit
		if tree == nil {
			if tree, _, err = parse(context.WithoutCancel(ctx), f, o); err != nil {
				return nil, err
			}
		}
		other, err := lowerUnit(f, tree, nil, o, v)
		if err != nil {
			return nil, err
		}
		return other.Program, nil
	}
	if len(l.Guards) > 0 {
		l.Variant = func(v cfg.Variant) (*cfg.Program, error) { return again(o, v) }
	}
	if l.Program.Entry != "" && !l.Threads && unit != nil {
		l.Edited = func(edit func(*cfg.Program)) (*cfg.Program, error) {
			edited := o
			edited.edit = edit
			return again(edited, 0)
		}
	}
	return l, nil
}

// A hugeGraph has so many nodes that it is not worth keeping its syntax tree, which is twice as large, for a variant.
const hugeGraph = 50_000

func lowerUnit(f *source.File, unit *syntax.Unit, sites map[*syntax.Stmt][]*site, o Options, variant cfg.Variant) (*lowering, error) {
	unit.Lowering.Lock()
	defer unit.Lowering.Unlock()
	name := cmp.Or(o.Entry, "main")
	entry, err := findEntry(f, unit, name)
	if err == nil && !o.Partial {
		err = unit.Failure()
	}
	if err != nil {
		return nil, err
	}
	l := newLowering(f, unit, o)
	l.entry, l.sites, l.variant = entry, sites, variant
	if name != "main" {
		l.Program.Entry = name
	}
	withProbes := probed(sites)
	for g := range withProbes {
		l.roles[g] = defined
	}
	l.decideThreads(entry)
	l.findAllocations()
	l.findRounding()
	l.findBitReads()
	l.findStrays()
	l.start(entry, withProbes)
	if err := l.lowerAtoms(); err != nil {
		return nil, err
	}
	for _, g := range unit.Funcs {
		if withProbes[g] {
			l.function(g)
		}
	}
	for i := 0; i < len(l.queue); i++ {
		l.queue[i].lower()
	}
	l.completeThreads()
	for _, g := range l.queue {
		g.completeResult()
	}
	for _, g := range l.queue {
		g.relocate()
	}
	l.dropScrambles()
	l.nameMemory()
	l.sortProcs()
	if err := l.applyContracts(); err != nil {
		return nil, err
	}
	if variant != 0 {
		l.exposeGuards()
	}
	if o.edit != nil {
		o.edit(l.Program)
	}
	l.Finish()
	return l, cmp.Or(l.checkAtoms(), l.settleRemarks(), l.shareMemory(), l.checkData(), l.checkThreads())
}

func newLowering(f *source.File, unit *syntax.Unit, o Options) *lowering {
	l := &lowering{
		Program: &cfg.Program{File: f, Target: unit.Target.Name, DataModel: unit.Target.DataModel(),
			Includes: unit.Includes, Unread: unit.Unread, Warnings: slices.Clone(unit.Warnings)},
		Options: o, unit: unit,
		functions: map[*syntax.Func]*function{}, globals: map[*syntax.Var]*cfg.Var{}, constants: map[*syntax.Var]value{},
		evaluating: map[*syntax.Var]bool{}, names: map[string]int{}, ranges: map[syntax.Type]*cfg.Range{},
		roles: map[*syntax.Func]role{}, learnt: map[*syntax.Func]*accesses{},
		models: map[modelKey]*function{}, quoted: map[*syntax.Expr]value{}, provisos: map[*syntax.Expr]*term.Term{},
		layouts: map[layoutKey]*cfg.Type{}, statics: map[*syntax.Var]*object{}, literals: map[string]*object{}, codes: map[*syntax.Func]*object{},
		named: map[*term.Term]*object{}, untyped: map[*term.Term]*cfg.Site{},
	}
	l.PointerBits = uint8(l.sizeType().Bits)
	for _, v := range unit.Globals {
		if v.Func == nil {
			l.names[v.Name] = 1
		}
	}
	return l
}

// asks reports whether the graph is made for the given property.
func (l *lowering) asks(property string) bool { return l.Options.Property == property }

// checksOverflow reports whether signed operations are checks.
func (l *lowering) checksOverflow() bool { return l.checks(cfg.Overflow) }

// function returns the lowering of a defined function, whose body is lowered later.
func (l *lowering) function(decl *syntax.Func) *function {
	if f := l.functions[decl]; f != nil {
		return f
	}
	f := l.enqueue(decl, l.NewProc(decl.Label, decl.Pos))
	f.declareInterface()
	return f
}

func (l *lowering) enqueue(decl *syntax.Func, proc *cfg.Proc) *function {
	f := &function{
		lowering: l, decl: decl, proc: proc, copies: 1,
		locals: map[*syntax.Var]*cfg.Var{}, taken: map[string]int{}, targets: map[any]*cfg.Node{}, bypassed: map[*cfg.Var]bool{},
		objects: map[*syntax.Var]*object{}, lengths: map[int]*cfg.Var{}, answers: map[cfg.MemOp]*cfg.Var{}, readings: map[*syntax.Var][]reading{},
	}
	f.here, f.pos, proc.Written = proc.Entry, decl.Pos, strings.TrimPrefix(decl.Name, "__bicorn_")
	f.step(&cfg.Edge{Text: "skip"})
	l.functions[decl], l.queue = f, append(l.queue, f)
	return f
}

func (l *lowering) sortProcs() {
	slices.SortStableFunc(l.Procs, func(a, b *cfg.Proc) int { return a.Pos.Compare(b.Pos) })
	for i, p := range l.Procs {
		p.ID = i
	}
}
