// Package forest says what a memory graph means, and checks that a set of them is an invariant.
//
// A memory graph is a forest, as in Forester (Habermehl, Holík, Rogalewicz, Šimáček and Vojnar, "Forest automata for
// verification of heap manipulation"). The blocks that variables point to, and those that are shared, are its roots.
// What hangs between them is trees that a grammar derives.
//
//	head ─▶ [1|·]─▶ A        A → [2|·]─▶ B        B → [1|·]─▶ A        B → [1|·]─▶ root 2
//	last ─▶ [2|0]
//
// Forester hides the pointers of doubly linked lists in boxes. Here a rule may point back to its parent, and a root to its
// heir: the one block of a tree that stands right above it.
//
// SMT cannot state such an invariant, so its proof has no certificate, and this package is trusted. It searches for nothing.
// A [Checker] steps from each forest with package symex, matches what it gets against a forest, and leaves arithmetic to the solver.
package forest

import (
	"errors"

	"bicorn/frontend/cfg"
	"bicorn/logic/intset"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// ErrOpen says that some step leads to states which no forest is seen to stand for.
var ErrOpen = errors.New("the memory graphs are not closed under the program's steps")

// A Forest stands for states at a loop head, or at either end of a recursive call.
type Forest struct {
	// Context stands for the states at the entry of the latest recursive call, if one is in progress. Calls start from there.
	Context *Forest
	Node    *cfg.Node
	Calls   []*cfg.Edge // the latest first
	// Variables are in the order of [symex.State.Variables]. Of a pointer's object a field has only the link.
	Variables []Field
	// Roots leaves out the objects that are as at the start.
	Roots []Root
	Rules Grammar
	// Litter says that there may be more blocks.
	Litter bool
}

// IsExit reports whether f is at the end of the call that starts in its Context.
func (f *Forest) IsExit() bool { return len(f.Calls) == 0 && f.Node == f.Node.Proc.Exit }

// A Root is one object. It has no Site if it is dead.
type Root struct {
	Block
	// Number is its own if it exists from the start. The others count on from those.
	Number int
	Depth  int
}

// A Block is the contents of an object.
type Block struct {
	Site   *cfg.Site
	Size   Number
	Rest   cfg.Contents
	Fields []Field
}

// A Field is a piece of a block, or a variable.
type Field struct {
	At, Bits int64
	Kind     cfg.CellKind
	Unset    bool   // it may be uninitialised
	Value    Number // of a pointer, the offset
	Link     Link
	Root     int
	Child    *Class
}

// A Link says where a field points.
type Link uint8

// The links.
const (
	Nowhere  Link = iota // it holds a number, null among them
	Undrawn              // nothing has been written to it
	ToRoot               // to Field.Root
	ToHeir               // likewise, from the one block that this root's ToParent fields point to
	ToChild              // to the first block of a tree of the class Field.Child
	ToParent             // to the block with the ToChild or ToHeir that leads here
	ToSelf
	ToDead // to any dead object
)

// A Number is an interval, perhaps without 0.
type Number struct {
	intset.Set
	Nonzero bool
}

// Contains reports whether v is a member of n.
func (n Number) Contains(v num.Int) bool { return n.Has(v) && (!n.Nonzero || !v.IsZero()) }

func (n Number) within(other Number) bool {
	return n.Leq(other.Set) && (other.Contains(num.Int{}) || !n.Contains(num.Int{}))
}

func (n Number) formula(t *term.Term) *term.Term {
	if n.Nonzero {
		return term.And(n.Formula(t), term.AsBool(t))
	}
	return n.Formula(t)
}

// IsBlock reports whether the objects of a site may be part of a tree. No step ends one but through a pointer to it.
func IsBlock(site *cfg.Site) bool { return site.Storage == cfg.Heap || site.Storage == cfg.Foreign }
