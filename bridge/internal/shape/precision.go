package shape

import (
	"fmt"
	"slices"

	"bicorn/bridge/internal/forest"
	"bicorn/frontend/cfg"
	"bicorn/logic/intset"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// A precision says what an attempt tells apart.
type precision struct {
	// constants keeps numbers between the program's constants, and those in arrays too. Otherwise they are between 0 and 1, or beyond.
	constants bool
	// labels tells trees apart by the numbers in their first block, and by which kinds of block they hold.
	labels bool
	// sites tells blocks apart by where they are allocated, and by the calls that have led there.
	sites bool
	// reversed takes the later of two fields that point at each other's blocks for the way down.
	reversed bool
	// keepsDead keeps the variables that are not read again, since they may be all that leads to a block.
	keepsDead bool
}

var precisions = []precision{{}, {sites: true}, {constants: true}, {constants: true, labels: true}, {reversed: true}, {constants: true, labels: true, sites: true}}

// An abstraction rounds numbers, sites and trees as a precision says.
type abstraction struct {
	fineness     precision
	countsBlocks bool
	thresholds   []num.Int
	// compared has the object variables that the program compares with others.
	compared map[*cfg.Var]bool

	likeSites map[siteKind]*cfg.Site
	tags      map[string]int
	contents  [][]int // the labels of the blocks in a tree, by its tag
}

// A siteKind is all that a step asks of the site of a block.
type siteKind struct {
	storage  cfg.Storage
	readOnly bool
	align    int64
}

func newAbstraction(p *cfg.Program, fineness precision, countsBlocks bool) *abstraction {
	a := &abstraction{fineness: fineness, countsBlocks: countsBlocks, compared: map[*cfg.Var]bool{}, likeSites: map[siteKind]*cfg.Site{}, tags: map[string]int{}}
	if a.thresholds = []num.Int{num.Of(0), num.Of(1)}; fineness.constants {
		a.thresholds = num.Ascending(append(a.thresholds, constantsOf(p)...))
	}
	for _, n := range p.Nodes {
		for _, v := range slices.Concat(forest.ComparedAt(p, n)...) {
			a.compared[p.VarOf(v)] = true
		}
	}
	return a
}

// constantsOf returns those that a program assigns, stores or tests for.
func constantsOf(p *cfg.Program) (values []num.Int) {
	var tests []*term.Term
	for _, n := range p.Nodes {
		for _, c := range n.Checks {
			if c.Kind == cfg.Assertion {
				tests = append(tests, c.Cond)
			}
		}
		for _, e := range n.Out {
			switch {
			case e.Kind == cfg.Assume && !e.Implicit, e.Kind == cfg.Assign && e.Expr.IsConst() && !e.Var.IsObject && e.Var.Object == nil:
				tests = append(tests, e.Expr)
			case e.Kind == cfg.Memory && e.Mem.Op == cfg.Store && e.Mem.Value.Object == nil:
				tests = append(tests, e.Mem.Value.Offset)
			}
		}
	}
	for _, c := range term.Collect((*term.Term).IsConst, tests...) {
		values = append(values, c.Val)
	}
	return values
}

// round widens n until each bound is a threshold or next to one, but no further than a range that has n.
func (a *abstraction) round(n forest.Number, r *cfg.Range) forest.Number {
	one, fits := num.Of(1), r != nil && n.HasLo && n.HasHi && r.Has(n.Lo) && r.Has(n.Hi)
	if i, found := slices.BinarySearchFunc(a.thresholds, n.Lo, num.Int.Cmp); !n.HasLo || !found && i == 0 {
		n.HasLo, n.Lo = false, num.Int{}
	} else if !found {
		n.Lo = a.thresholds[i-1].Add(one)
	}
	if i, found := slices.BinarySearchFunc(a.thresholds, n.Hi, num.Int.Cmp); !n.HasHi || !found && i == len(a.thresholds) {
		n.HasHi, n.Hi = false, num.Int{}
	} else if !found {
		n.Hi = a.thresholds[i].Sub(one)
	}
	if fits {
		n.Set = n.Meet(intset.Between(r.Lo, r.Hi))
	}
	n.Nonzero = n.Nonzero && n.Has(num.Int{})
	return n
}

// site returns one site for all that the precision does not tell from s.
func (a *abstraction) site(s *cfg.Site) *cfg.Site {
	if a.fineness.sites || !forest.IsBlock(s) {
		return s
	}
	kind := siteKind{s.Storage, s.ReadOnly, s.Align}
	if a.likeSites[kind] == nil {
		a.likeSites[kind] = s
	}
	return a.likeSites[kind]
}

// tag returns that of the trees which start with a block. It does not change when a root that they point to becomes part of them,
// except as the contents of that root say.
func (a *abstraction) tag(b forest.Block) int {
	key := forest.Field{Value: b.Size, Root: b.Site.ID}.AppendKey(nil)
	var contents []int
	for _, f := range b.Fields {
		if f.Link == forest.ToParent || a.fineness.labels && f.Link == forest.Nowhere && f.Kind != cfg.Address {
			key = f.AppendKey(key)
		} else if f.Link == forest.ToChild {
			contents = append(contents, a.contents[f.Child.Tag]...)
		}
	}
	label := a.intern(string(key), nil)
	if !a.fineness.labels {
		return label
	}
	contents = slices.Compact(slices.Sorted(slices.Values(append(contents, label))))
	return a.intern(fmt.Sprint(label, contents), contents)
}

func (a *abstraction) intern(key string, contents []int) int {
	if _, known := a.tags[key]; !known {
		a.tags[key], a.contents = len(a.contents), append(a.contents, contents)
	}
	return a.tags[key]
}
