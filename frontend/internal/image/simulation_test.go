package image_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/image"
	"bicorn/frontend/internal/layout"
	"bicorn/frontend/internal/pointsto"
	"bicorn/frontend/property"
	"bicorn/internal/testenv"
	"bicorn/logic/num"
	"bicorn/logic/smt"
	"bicorn/logic/term"
)

var (
	first = flag.Uint64("first", 0, "the first seed")
	seeds = flag.Uint64("seeds", 16, "how many random programs to try")
)

var properties = []string{"", property.MemSafety, property.NoUB, property.MemCleanup, property.Termination}

func parse(t *testing.T, text string, o frontend.Options) *cfg.Program {
	t.Helper()
	p, err := frontend.Parse(&frontend.File{Name: "random.c", Text: text}, o)
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return p
}

// The law of images: each run on the interpreter has a run of the image that reads the same values, takes the same
// branches and finds the same at each check. It holds for the layout that the product chooses, and for a random one.
func TestAnImageHasEachRun(t *testing.T) {
	solver := testenv.Solver(t)
	for seed := *first; seed < *first+*seeds; seed++ {
		text := sample(seed)
		if seed%8 == 7 {
			text = frontend.GenerateMemory(seed, true)
		}
		p := parse(t, text, frontend.Options{Property: properties[int(seed/3)%len(properties)], ILP32: seed%5 < 2})
		events := record(t, p, seed)
		for name, m := range map[string]*frontend.Image{
			"integers": frontend.Flatten(p, false), "arrays": frontend.Flatten(p, true), "at random": atRandom(t, p, seed),
			"buffers": withBuffers(t, p),
		} {
			for _, claim := range m.Claims() {
				if result, _ := solver.Solve(claim.Constraint); result != smt.Unsat {
					t.Fatalf("seed %d, %s: it is not so that %s: %s\n%s", seed, name, claim.Note, claim, text)
				}
			}
			if at := departure(solver, m, events); at != nil {
				t.Fatalf("seed %d, %s, %q: the image cannot follow the run at %s:\n%s", seed, name, p.Property, at, text)
			}
		}
	}
}

func TestAWrongValueHasNoRun(t *testing.T) {
	p := parse(t, "int main(void) { int a[40], *p = a + 2; a[2] = 5; return *p; }", frontend.Options{})
	events := record(t, p, 0)
	i := slices.IndexFunc(events, func(e event) bool { return e.value.Is(5) })
	events[i].value = num.Of(6)
	if departure(testenv.Solver(t), frontend.Flatten(p, true), events) == nil {
		t.Error("the image reads 6 where 5 was written")
	}
}

// withBuffers returns the image from which slices are cut.
func withBuffers(t *testing.T, p *cfg.Program) *frontend.Image {
	t.Helper()
	inlined := image.Inline(p, layout.InliningForSlices())
	facts := pointsto.Analyze(inlined.Program)
	regions := layout.Regions(facts)
	layout.AddBuffers(facts, regions)
	m, err := image.Flatten(inlined, facts, regions, false)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// atRandom inlines some calls, and lays regions and fields over memory without regard to the program.
func atRandom(t *testing.T, p *cfg.Program, seed uint64) *frontend.Image {
	t.Helper()
	rng := rand.New(rand.NewPCG(seed, 1))
	inlined := image.Inline(p, func(*cfg.Edge) bool { return rng.IntN(2) == 0 })
	var regions []image.Region
	for _, s := range inlined.Program.Sites {
		if last := len(regions) - 1; last >= 0 && s.Object == 0 && regions[last].Sites[0].Object == 0 && rng.IntN(2) == 0 {
			regions[last].Sites = append(regions[last].Sites, s)
			continue
		}
		r := image.Region{Sites: []*cfg.Site{s}}
		for range 3 {
			cell := []cfg.Cell{{Bits: 8}, {Kind: cfg.Signed, Bits: 16}, {Kind: cfg.Signed, Bits: 32}, {Kind: cfg.Address, Bits: p.PointerBits}}[rng.IntN(4)]
			r.Fields = append(r.Fields, image.Field{Cell: cell, At: 4 * rng.Int64N(3), Stride: cell.Bytes() << rng.IntN(2), Count: rng.Int64N(4), Unflagged: rng.IntN(3) == 0})
			r.Buffers = append(r.Buffers, image.Buffer{At: 8 * rng.Int64N(2), End: 12 * rng.Int64N(3), IsText: true})
		}
		regions = append(regions, r)
	}
	m, err := image.Flatten(inlined, pointsto.Analyze(inlined.Program), regions, seed%2 == 0)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// An event is the outcome of a check, the index of a branch, or the value of a Havoc or a Load.
type event struct {
	node  *cfg.Node
	value num.Int
}

func (e *event) String() string { return fmt.Sprintf("%s (%s), with %s", e.node.Pos, e.node, e.value) }

func record(t *testing.T, p *cfg.Program, seed uint64) (events []event) {
	t.Helper()
	rng := rand.New(rand.NewPCG(seed, 2))
	frontend.NewMachine(p).Run(t.Context(), frontend.RunOptions{
		MaxSteps: 3000,
		Draw: func(v *cfg.Var) num.Int {
			if n := num.Of(rng.Int64N(128)); v.Range.Has(n) {
				return n
			}
			return v.Range.Lo
		},
		Observe: func(e *cfg.Edge, m *frontend.Machine) bool {
			switch {
			case e == nil:
			case len(e.From.Out) > 1:
				events = append(events, event{e.From, num.Of(int64(slices.Index(e.From.Out, e)))})
			case e.Kind == cfg.Havoc, e.Kind == cfg.Memory && e.Mem.Op == cfg.Load:
				events = append(events, event{e.From, m.Value(e.Var)})
			}
			for _, c := range m.Node().Checks {
				events = append(events, event{c.Node, m.Eval(c.Cond)})
			}
			return true
		},
	})
	return events
}

// departure returns the first of events that no run of the image has after the earlier ones, or nil.
func departure(solver *smt.Solver, m *frontend.Image, events []event) *event {
	isFeasible := func(n int) bool {
		w := &walker{Image: m, events: events[:n], values: map[*cfg.Var]*term.Term{}}
		w.call(m.Program.Main, nil)
		result, _ := solver.Solve(term.And(w.conds...))
		return len(w.events) == 0 && result != smt.Unsat
	}
	if isFeasible(len(events)) {
		return nil
	}
	lo, hi := 0, len(events)
	for lo+1 < hi {
		if middle := (lo + hi) / 2; isFeasible(middle) {
			lo = middle
		} else {
			hi = middle
		}
	}
	return &events[lo]
}

// A walker follows events through an image, and gathers the conditions on what that leaves to chance.
type walker struct {
	*frontend.Image
	events []event
	values map[*cfg.Var]*term.Term
	conds  []*term.Term
}

func (w *walker) next() (value num.Int) {
	if len(w.events) > 0 {
		value, w.events = w.events[0].value, w.events[1:]
	}
	return value
}

func (w *walker) choose(v *cfg.Var) *term.Term {
	value := term.NewVar("chance", v.Term.Sort)
	w.conds = append(w.conds, v.Range.Contains(value))
	return value
}

func (w *walker) eval(t *term.Term) *term.Term {
	return term.Substituter(func(t *term.Term) *term.Term {
		v := w.Program.VarOf(t)
		if w.values[v] == nil {
			if w.values[v] = term.Const(v.Init); v.Arbitrary {
				w.values[v] = w.choose(v)
			}
		}
		return w.values[v]
	})(t)
}

func (w *walker) call(f *cfg.Proc, args []*term.Term) (result *term.Term) {
	saved := maps.Clone(w.values)
	for _, v := range f.Locals {
		w.values[v] = nil
	}
	for i, v := range f.Params {
		w.values[v] = args[i]
	}
	for n := f.Entry; len(w.events) > 0; {
		for _, c := range n.Checks {
			if len(w.events) > 0 {
				w.conds = append(w.conds, term.Eq(term.AsInt(w.eval(c.Cond)), term.Const(w.next())))
			}
		}
		if len(n.Out) == 0 || len(w.events) == 0 {
			break
		}
		e := n.Out[0]
		if len(n.Out) > 1 {
			i, _ := w.next().Int64()
			e = n.Out[i]
		}
		w.step(e)
		n = e.To
	}
	if f.Result != nil {
		result = w.eval(f.Result.Term)
	}
	for _, v := range f.Locals {
		w.values[v] = saved[v]
	}
	return result
}

func (w *walker) step(e *cfg.Edge) {
	var value *term.Term
	switch {
	case e.Kind == cfg.Assume:
		w.conds = append(w.conds, w.eval(e.Expr))
	case e.Kind == cfg.Call:
		value = w.call(e.Callee, term.Map(w.eval, e.Args))
	case e.Kind == cfg.Havoc:
		value = w.choose(e.Var)
	case e.Var != nil:
		value = w.eval(e.Expr)
	}
	if w.Input(e) != nil {
		read := term.Const(w.next())
		w.conds, value = append(w.conds, term.Eq(value, read)), read
	}
	if e.Var != nil {
		w.values[e.Var] = value
	}
}

// These once had runs that their images lacked.
func TestCornersOfMemory(t *testing.T) {
	for _, body := range []string{
		"long double x, y; memset(&x, 255, sizeof x); y = x;",
		"int *p = malloc(4); if (!p) return 0; *p = 300; size_t address = (size_t)p; outside(&address); return *p;",
	} {
		p := parse(t, "#include <stdlib.h>\n#include <string.h>\nvoid outside(void *);\nint main(void) {"+body+"}", frontend.Options{})
		for seed := range uint64(4) {
			if at := departure(testenv.Solver(t), frontend.Flatten(p, false), record(t, p, seed)); at != nil {
				t.Errorf("%s: the image cannot follow the run at %s", body, at)
			}
		}
	}
}

// These programs write and read near the ends of what is initialised, and near zeros.
func TestBuffersHaveEachRun(t *testing.T) {
	solver := testenv.Solver(t)
	for seed := *first; seed < *first+*seeds; seed++ {
		text := bufferSample(seed)
		p := parse(t, text, frontend.Options{Property: []string{property.NoUB, ""}[seed%2]})
		m := withBuffers(t, p)
		for run := range uint64(3) {
			if at := departure(solver, m, record(t, p, run)); at != nil {
				t.Fatalf("seed %d: the image cannot follow the run at %s:\n%s", seed, at, text)
			}
		}
	}
}

// A load may overwrite a variable of its own address.
func TestAByteMayBeItsOwnIndex(t *testing.T) {
	p := parse(t, `int main(void) {
unsigned char next[16], i = 3;
for (int k = 0; k < 15; k++) next[k] = 15;
next[15] = 0;
while (i) i = next[i];
}`, frontend.Options{})
	if at := departure(testenv.Solver(t), withBuffers(t, p), record(t, p, 0)); at != nil {
		t.Errorf("the image cannot follow the run at %s", at)
	}
}
