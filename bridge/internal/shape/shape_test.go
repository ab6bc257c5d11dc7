package shape

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"bicorn/bridge/internal/forest"
	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/frontend/property"
	"bicorn/internal/testenv"
	"bicorn/kernel/symex"
	"bicorn/logic/intset"
	"bicorn/logic/num"
	"bicorn/logic/smt"
	"bicorn/logic/term"
)

var programs = flag.Uint64("programs", 24, "how many changed programs to analyse")

const prelude = `#include <stdlib.h>
int input(void);
void reach_error(void);
struct node { struct node *next, *prev, *inner; int mark; };
#define NEW calloc(1, sizeof(struct node))
struct node *g;
#define FUNCTION(f) struct node *f(struct node *a, struct node *b) { struct node *c = 0;
#define MAIN int main(void) { struct node *a = 0, *b = 0, *c = 0;
`

// safe returns a program that frees all that it allocates. Each line but the first starts with a statement.
func safe(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name+".txt"))
	if err != nil {
		t.Fatal(err)
	}
	return strings.TrimSpace(string(text))
}

var examples = []string{
	"alternating", "arrays", "doubly-linked", "head-on-the-stack", "nested", "recursive-list", "recursive-tree", "reversed",
	"ring", "ring-freed-first", "tree", "tree-with-parents", "two-lists",
}

func parse(t *testing.T, body, of string) *cfg.Program {
	t.Helper()
	p, err := frontend.Parse(&frontend.File{Name: "list.c", Text: prelude + body + "\n}\n"}, frontend.Options{Property: of})
	if err != nil {
		t.Fatal(err, body)
	}
	return p
}

func prover(p *cfg.Program, solver *smt.Solver) *Prover {
	return New(p, func(*cfg.Check) bool { return true }, func() *smt.Solver { return solver })
}

func TestListsAndTreesOfAnySize(t *testing.T) {
	solver := testenv.Solver(t)
	for _, name := range examples {
		for _, of := range []string{property.MemSafety, property.MemCleanup} {
			v := prover(parse(t, safe(t, name), of), solver)
			if v.Run(testenv.Fuel(t, 10_000)); slices.ContainsFunc(v.program.Checks, v.isWanted) {
				t.Errorf("%s: %s is not proved", name, of)
			}
		}
	}
}

// plant returns a program with a statement added or replaced, which in some cases acts only deep within a list.
func plant(rng *rand.Rand, body, of string) string {
	pick := func(words ...string) string { return words[rng.IntN(len(words))] }
	place := func() string {
		return pick("a", "a", "b", "b", "c", "c", "g") + pick("", "", "->next", "->prev", "->inner", "->next->next", "->prev->prev", "->next->prev", "->prev->next")
	}
	v, way := pick("a", "b", "c"), pick("next", "prev", "inner")
	condition := pick("1", "input()", fmt.Sprintf("%[1]s && %[1]s->%[2]s && %[1]s->%[2]s->%[2]s && %[1]s->%[2]s->%[2]s->%[2]s", v, way))
	statement := pick(place()+" = "+place(), place()+" = 0", "free("+place()+")", v+"->mark ^= 1", "*"+place()+" = *"+place(), "(void)"+place()+"->mark",
		"((char *)"+place()+")[24 + (input() & 7)] = 1", v+"->mark = ((char *)"+place()+")[24 + (input() & 3)]", v+"->inner = malloc(sizeof *a)")
	first, body, _ := strings.Cut(body, "\n")
	lines := strings.Split(body, "\n")
	if i, added := rng.IntN(len(lines)), fmt.Sprintf("if (%s) %s; ", condition, statement); rng.IntN(4) == 0 && !strings.ContainsAny(lines[i], "{}") {
		lines[i] = added
	} else if of != property.UnreachCall || rng.IntN(2) == 0 {
		lines[i] = added + lines[i]
	}
	for i := range lines {
		if of == property.UnreachCall && rng.IntN(2) == 0 {
			lines[i] = fmt.Sprintf("if (input() == 2 && %s) reach_error(); %s", pick(place()+" == "+place(), place()+" != "+place(), place()+"->mark", "!"+place()), lines[i])
		}
	}
	return first + "\n" + strings.Join(lines, "\n")
}

// failing returns the checks that some random runs fail.
func failing(ctx context.Context, p *cfg.Program, rng *rand.Rand) map[*cfg.Check]bool {
	machine, failed := frontend.NewMachine(p), map[*cfg.Check]bool{}
	for range 300 {
		odds := 2 + rng.IntN(5)
		out := machine.Run(ctx, frontend.RunOptions{MaxSteps: 3000, Draw: func(v *cfg.Var) num.Int {
			if value := num.Of([]int64{0, 1, 1, 2, 20, 1}[rng.IntN(odds)]); v.Range.Has(value) && !v.Range.Hi.Is(1) { // allocation succeeds
				return value
			}
			return v.Range.Lo
		}})
		for id, tally := range out.Checks {
			failed[p.Checks[id]] = failed[p.Checks[id]] || tally.Failed > 0
		}
	}
	return failed
}

func TestNoRunContradictsAProof(t *testing.T) {
	solver, proofs, faults := testenv.Solver(t), 0, 0
	for seed := range *programs {
		rng := rand.New(rand.NewPCG(seed, 0))
		of := []string{property.MemSafety, property.UnreachCall, property.NoUB, property.MemCleanup}[rng.IntN(4)]
		body := plant(rng, safe(t, examples[rng.IntN(len(examples))]), of)
		p := parse(t, body, of)
		v := prover(p, solver)
		if v.attempts == nil {
			continue // it no longer allocates
		}
		v.attempts = v.attempts[seed%uint64(len(precisions)):][:1]
		attempt := v.attempts[0]
		if v.Run(testenv.Fuel(t, 500)); len(v.attempts) == 0 && attempt.checker != nil && attempt.checker.Holding() == nil {
			t.Errorf("seed %d: the checker rejects what the search has found:\n%s", seed, body)
		}
		if v.Proved == nil {
			continue
		}
		proofs++
		for c, fails := range failing(t.Context(), p, rng) {
			if fails && slices.Contains(v.Proved, c) {
				t.Fatalf("seed %d: a run fails %s at %s, which was proved under %s:\n%s", seed, c.Text, c.Pos, of, prelude+body)
			}
			faults += num.OfBool(fails).Sign()
		}
	}
	if t.Logf("%d programs had proofs, and runs failed %d of their other checks", proofs, faults); proofs < int(*programs/4) || faults == 0 {
		t.Error("too few to tell")
	}
}

func TestPlantedFaultsInArraysAreNotProvedAbsent(t *testing.T) {
	solver, proofs := testenv.Solver(t), 0
	for seed := range *programs / 3 {
		file := &frontend.File{Name: "planted.c", Text: frontend.GenerateMemory(seed, true)}
		p, err := frontend.Parse(file, frontend.Options{Property: []string{property.NoUB, property.MemSafety}[seed%2]})
		if err != nil {
			t.Fatal(err)
		}
		v := prover(p, solver)
		if v.Run(testenv.Fuel(t, 100)); v.Proved == nil {
			continue
		}
		proofs++
		machine, random := frontend.NewMachine(p), frontend.Random(p)
		for run := range uint64(30) {
			out := machine.Run(t.Context(), frontend.RunOptions{Draw: random(run), MaxSteps: 100_000})
			if i := slices.IndexFunc(v.Proved, func(c *cfg.Check) bool { return out.Checks[c.ID].Failed > 0 }); i >= 0 {
				t.Fatalf("seed %d: a run fails the check at %s, which was proved", seed, v.Proved[i].Pos)
			}
		}
	}
	if t.Logf("%d programs had proofs", proofs); proofs == 0 {
		t.Error("too few to tell")
	}
}

// Before each line of an example stands a check that fails if a variable leads five blocks on.
func TestDeepFaultsAreNotProvedAbsent(t *testing.T) {
	solver := testenv.Solver(t)
	for _, c := range [][3]string{{"doubly-linked", "b", "prev"}, {"doubly-linked", "c", "next"}, {"reversed", "b", "next"}} {
		path, probe := c[1], "\nif (input() == 2"
		for range 5 {
			probe, path = probe+" && "+path+" && "+path+"->"+c[2]+" != "+c[1], path+"->"+c[2]
		}
		p := parse(t, strings.ReplaceAll(safe(t, c[0]), "\n", probe+") reach_error(); \n"), property.UnreachCall)
		v := prover(p, solver)
		v.attempts = v.attempts[:1]
		v.Run(testenv.Fuel(t, 10_000))
		failed := failing(t.Context(), p, rand.New(rand.NewPCG(1, 1)))
		if v.Proved == nil || !slices.ContainsFunc(p.Checks, func(c *cfg.Check) bool { return failed[c] }) {
			t.Errorf("%v: there must be both proofs and faults", c)
		}
		for _, check := range v.Proved {
			if failed[check] {
				t.Errorf("%v: a run fails the check at %s, which was proved", c, check.Pos)
			}
		}
	}
}

func TestWalksBackReachTheFirstBlock(t *testing.T) {
	const walk = `MAIN a = b = NEW;
		do { b->next = NEW; b->next->prev = b; b = b->next; b->next = NEW; b->next->prev = b; b = b->next; } while (input());
		while (input()) {}
		if (b->prev->prev == a) reach_error();
		if (b->prev->prev->prev->prev == a) reach_error();
		if (b->prev->next != b) reach_error();`
	v := prover(parse(t, walk, property.UnreachCall), testenv.Solver(t))
	if v.Run(testenv.Fuel(t, 10_000)); !slices.Equal(v.Proved, v.program.Checks[2:]) {
		t.Errorf("%d checks are proved, and only the last holds", len(v.Proved))
	}
}

// A liar may say that half of the conditions which the intervals allow cannot hold.
type liar struct {
	intervals
	lies *bool
}

func (l liar) Refutes(h *forest.Heap, cond *term.Term) bool {
	return *l.lies && h.Path.Length%2 == 1 || l.intervals.Refutes(h, cond)
}

// changeField changes the first field of a root that it can.
func changeField(change func(*forest.Field) bool) func(*forest.Cover) {
	return func(c *forest.Cover) {
		for _, r := range c.Forest.Roots {
			for i := range r.Fields {
				if change(&r.Fields[i]) {
					return
				}
			}
		}
	}
}

func relink(from, to forest.Link) func(*forest.Cover) {
	return changeField(func(f *forest.Field) bool {
		if f.Link != from {
			return false
		}
		f.Link = to
		return true
	})
}

func TestSpoiltEvidenceIsRejected(t *testing.T) {
	solver, lies := testenv.Solver(t), false
	for name, c := range map[string]struct {
		example string
		spoil   func(*forest.Cover)
	}{
		"nothing":           {"doubly-linked", nil},
		"a foreign forest":  {"reversed", func(c *forest.Cover) { c.Forest = new(*c.Forest) }},
		"another point":     {"reversed", func(c *forest.Cover) { c.Forest.Node = c.Forest.Node.Out[0].To }},
		"no rules":          {"tree", func(c *forest.Cover) { c.Forest.Rules = nil }},
		"fewer rules":       {"tree", func(c *forest.Cover) { c.Forest.Rules = c.Forest.Rules[:min(len(c.Forest.Rules), 3)] }},
		"roots exchanged":   {"reversed", func(c *forest.Cover) { slices.Reverse(c.Roots) }},
		"a root missing":    {"nested", func(c *forest.Cover) { c.Roots, c.Forest.Roots = nil, nil }},
		"no way back":       {"doubly-linked", func(c *forest.Cover) { c.IsBack = func(int, symex.Piece) bool { return false } }},
		"no way down":       {"reversed", func(c *forest.Cover) { c.IsBack = func(int, symex.Piece) bool { return true } }},
		"a tree cut off":    {"nested", relink(forest.ToChild, forest.Nowhere)},
		"a dead root":       {"ring", relink(forest.ToRoot, forest.ToDead)},
		"a false heir":      {"doubly-linked", relink(forest.ToRoot, forest.ToHeir)},
		"a variable null":   {"reversed", func(c *forest.Cover) { clear(c.Forest.Variables) }},
		"a narrower number": {"two-lists", changeField(func(f *forest.Field) bool { f.Value.Set = f.Value.Meet(intset.AtMost(num.Of(50))); return false })},
		"false bounds": {"two-lists", func(c *forest.Cover) {
			honest := c.Bounds
			c.Bounds = func(t *term.Term) forest.Number { n := honest(t); n.Hi = n.Lo; return n }
		}},
		"a lying oracle": {"reversed", func(*forest.Cover) { lies = true }},
	} {
		p := parse(t, safe(t, c.example), property.MemSafety)
		v, a := prover(p, solver), &attempt{precision: precision{constants: true}}
		lies = false
		err := a.begin(p, true, liar{lies: &lies})
		for err == nil && a.checker == nil {
			err = v.advance(t.Context(), a)
		}
		if err != nil {
			t.Fatal(name, err)
		}
		checker := a.Checker(a.all, func(h *forest.Heap) (forest.Cover, error) {
			cover, err := a.cover(h)
			if err == nil && cover.Forest != nil && c.spoil != nil {
				c.spoil(&cover)
			}
			return cover, err
		})
		if err := checker.Run(t.Context(), v.solver); errors.Is(err, forest.ErrOpen) != (c.spoil != nil) || (checker.Holding() == nil) != (c.spoil != nil) {
			t.Errorf("with %s spoilt, the checker says: %v", name, err)
		}
	}
}
