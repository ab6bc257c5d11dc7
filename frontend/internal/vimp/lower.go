package vimp

import (
	"slices"
	"strings"

	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/contract"
	"bicorn/internal/source"
	"bicorn/logic/ltl"
	"bicorn/logic/term"
)

// Options are those of frontend.Options that apply to VIMP.
type Options struct {
	Probes       []*cfg.Probe
	Formula      *ltl.Spec
	ChecksAssume bool
}

// Lower reads f and returns its graph.
func Lower(f *source.File, o Options) (*cfg.Program, error) {
	tree, err := Parse(f)
	if err != nil {
		return nil, err
	}
	if err := validate(f, tree); err != nil {
		return nil, err
	}
	l := &lowering{checksAssume: o.ChecksAssume, Program: &cfg.Program{File: f}, globals: map[string]*cfg.Var{}, procs: map[string]*cfg.Proc{}}
	l.divisors = map[*Expr]*term.Term{}
	for _, g := range tree.Globals {
		l.globals[g.Text] = l.NewVar(nil, g.Text, at(g.Pos))
	}
	for _, p := range tree.Procs {
		l.procs[p.Name.Text] = l.NewProc(p.Name.Text, at(p.Name.Pos))
	}
	l.Main = l.procs["main"]
	// Points are numbered in source order, with main last.
	for _, p := range slices.Concat(tree.Procs[:l.Main.ID], tree.Procs[l.Main.ID+1:], tree.Procs[l.Main.ID:l.Main.ID+1]) {
		l.procedure(p)
		if err := l.probe(o.Probes); err != nil {
			return nil, err
		}
	}
	if err := l.atoms(o.Formula); err != nil {
		return nil, err
	}
	if err := contract.Apply(l.Program, nil); err != nil {
		return nil, err
	}
	l.Finish()
	return l.Program, nil
}

type lowering struct {
	*cfg.Program
	globals map[string]*cfg.Var
	procs   map[string]*cfg.Proc
	points  int

	checksAssume bool

	proc     *cfg.Proc
	locals   map[string]*cfg.Var
	here     *cfg.Node            // the point before the statement in hand
	loop     *cfg.Node            // the head of the loop that began last
	divisors map[*Expr]*term.Term // of the divisions in the expression in hand
	pending  []*cfg.Edge          // edges that lead to the next point
	marks    cfg.Marks            // for the next point
}

func (l *lowering) procedure(p *Proc) {
	l.proc, l.locals = l.procs[p.Name.Text], map[string]*cfg.Var{}
	for _, param := range p.Params {
		l.proc.Params = append(l.proc.Params, l.variable(param.Text, at(param.Pos)))
	}
	l.here = l.proc.Entry
	l.step(&cfg.Edge{Text: "skip"})
	l.block(&p.Body)
	l.proc.Exit.Pos = at(p.Body.End.Pos)
	l.point(l.proc.Exit.Pos, 0)
	l.step(&cfg.Edge{Text: "skip"})
	l.connect(l.proc.Exit)
}

// point starts the next numbered point, where all pending edges lead.
func (l *lowering) point(pos source.Pos, marks cfg.Marks) {
	l.here = l.NewNode(l.proc, pos)
	l.here.Point, l.here.Marks = l.points, l.marks|marks
	l.points, l.marks = l.points+1, 0
	l.connect(l.here)
}

func (l *lowering) connect(to *cfg.Node) {
	for _, e := range l.pending {
		e.To = to
		l.AddEdge(e)
	}
	l.pending = l.pending[:0]
}

// step adds an edge from here to the next point.
func (l *lowering) step(e *cfg.Edge) {
	e.From, e.Pos = l.here, l.here.Pos
	l.pending = append(l.pending, e)
}

func (l *lowering) block(b *Block) {
	l.marks = cfg.BlockStart
	if len(b.Stmts) == 0 {
		l.nothing(at(b.Pos))
	}
	for _, s := range b.Stmts {
		l.point(at(s.Pos), cfg.Statement)
		l.statement(s)
	}
}

// nothing stands for an empty block or a missing else, which also take a number.
func (l *lowering) nothing(pos source.Pos) {
	l.point(pos, 0)
	l.step(&cfg.Edge{Text: "skip"})
}

func (l *lowering) statement(s *Stmt) {
	switch {
	case s.hintKind() != "":
		l.hint(s)
	case s.Action != nil:
		l.step(l.action(s.Action))
	case s.If != nil:
		l.conditional(s)
	case s.While != nil:
		head := l.here
		head.Marks |= cfg.SourceLoop
		l.loop = head
		exit := l.guarded(s.While)
		l.connect(head)
		l.here = head
		l.step(exit)
	case s.Return:
		e := &cfg.Edge{Kind: cfg.Return, Text: "return"}
		if s.Value != nil {
			value, text := l.evaluate(s.Value.Expr)
			e.Var, e.Expr, e.Text = l.result(), term.AsInt(value), "return "+text
		}
		l.step(e)
		l.connect(l.proc.Exit)
	default:
		l.step(&cfg.Edge{Text: "skip"})
	}
}

// result returns the variable for the procedure's value, under a name that no other can have.
func (l *lowering) result() *cfg.Var {
	if l.proc.Result == nil {
		l.proc.Result = l.NewVar(l.proc, "return", l.proc.Pos)
		l.proc.Result.Hidden = true
	}
	return l.proc.Result
}

// guarded lowers the body of g behind its condition, and returns the edge for the other case.
func (l *lowering) guarded(g *Guarded) *cfg.Edge {
	value, text := l.evaluate(g.Cond.Expr)
	cond := term.AsBool(value)
	l.step(&cfg.Edge{Kind: cfg.Assume, Expr: cond, Text: "[" + text + "]"})
	l.block(&g.Body)
	return &cfg.Edge{Kind: cfg.Assume, Expr: term.Not(cond), Text: "![" + text + "]"}
}

func (l *lowering) conditional(s *Stmt) {
	var done []*cfg.Edge
	for arm, rest := s.If, s.Else; arm != nil; {
		test := l.here
		otherwise := l.guarded(arm)
		done, l.pending, l.here = append(done, l.pending...), nil, test
		l.step(otherwise)
		switch arm = nil; {
		case len(rest) == 0:
			l.nothing(test.Pos)
		case rest[0].If == nil:
			l.block(rest[0].Body)
		default:
			l.point(at(rest[0].Pos), cfg.Statement)
			arm, rest = rest[0].If, rest[1:]
		}
	}
	l.pending = append(done, l.pending...)
}

func (l *lowering) action(a *Action) *cfg.Edge {
	e := &cfg.Edge{Kind: cfg.Assign}
	if a.Target != "" {
		e.Var, e.Text = l.variable(a.Target, a.TargetPos), a.Target+" := "
	}
	if a.Callee == "" {
		value, text := l.evaluate(a.Value)
		e.Expr, e.Text = term.AsInt(value), e.Text+text
		return e
	}
	values, texts := make([]*term.Term, len(a.Args)), make([]string, len(a.Args))
	for i, arg := range a.Args {
		values[i], texts[i] = l.evaluate(arg)
	}
	args := term.Map(term.AsInt, values)
	e.Text += a.Callee + "(" + strings.Join(texts, ", ") + ")"
	switch a.Callee {
	case checkName:
		l.addCheck(cfg.Assertion, term.AsBool(values[0]), texts[0], a.Args[0])
		e.Kind, e.Text = cfg.Skip, "check("+texts[0]+")"
		if l.checksAssume {
			e.Kind, e.Expr = cfg.Assume, term.AsBool(values[0])
		}
	case assumeName:
		e.Kind, e.Expr, e.Text = cfg.Assume, term.AsBool(values[0]), "assume("+texts[0]+")"
	case nondetName:
		e.Kind = cfg.Havoc
	case "min":
		e.Expr = term.Ite(term.Le(args[0], args[1]), args[0], args[1])
	case "max":
		e.Expr = term.Ite(term.Le(args[0], args[1]), args[1], args[0])
	default:
		e.Kind, e.Callee, e.Args = cfg.Call, l.procs[a.Callee], args
	}
	return e
}
