package cfg

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"bicorn/logic/ieee"
	"bicorn/logic/term"
)

// ErrMemory is the answer of an engine for integer programs to one that UsesMemory.
var ErrMemory = errors.New("pointers, arrays and structs are not supported here")

// ErrFloats is that to one that UsesFloats.
var ErrFloats = errors.New("floating-point numbers are not supported here")

// A MemOp is what a Memory edge does. See object.go for what memory is.
type MemOp uint8

// The operations. One on bytes that are not all within a live object, a write to a ReadOnly object and a Free
// of a dead one are not enabled. The lowering puts a check or a guard before each, so an engine may take them to be valid.
const (
	Load     MemOp = iota // Var := the Cell at At
	Store                 // the Cell at At := Value, which lies in its range
	Copy                  // the Length bytes at At := those that were at Value, be they pointers or uninitialised
	Fill                  // each of the Length bytes at At := Value.Offset, from 0 to 255
	Forget                // the Length bytes at At get new Contents
	Allocate              // Var := the start of a new object of Site, with Length bytes. It never fails
	Free                  // ends At.Object, unless that is 0. Site is set if it is a variable
	Unwind                // ends the objects that this activation has allocated at Site
	// Scramble is what a function without a body may do: write anything to At.Object and to all that
	// pointers lead to from there, unless it is ReadOnly. The interpreter keeps pointers, and makes all else Unknown.
	Scramble
	// Format sets Var to the length of the text of the edge's Print. If Length is positive, it stores
	// as much of the text as fits in Length bytes at At, and a zero. An engine may take any text.
	Format

	// The queries change nothing but Var, and are always enabled.

	Readable      // the size of At.Object if it is alive, and else 0
	Writable      // likewise, and 0 if it is ReadOnly
	IsBlock       // 1 if At.Object is alive and Heap or Foreign, and else 0
	IsInitialised // 1 if no bit of the Cell at At is Uninitialised, and else 0
	Blocks        // how many Heap objects are alive
	// Lost is 1 if no pointers lead to some live Heap object, and else 0. They may start at any other live object, at a variable
	// of any activation that is not Hidden, even if it is dead, and at a Hidden local that is live. So may an integer that Locate finds.
	// While there are many blocks the interpreter looks only now and then, but for a LostAtEnd.
	Lost
	LostAtEnd
	// AddressOf is the integer that At converts to: the base of its object plus its offset, wrapped to the width of a pointer.
	// Object 0 has the base 0. Of the others nothing is known but that they are positive, aligned and keep live objects apart.
	// It exposes the object, as does a Load that reads the bytes of a pointer as anything but that pointer.
	AddressOf
	// Locate is the pointer that the address Value.Offset converts to: into or just past an exposed live object, or else with object 0.
	// A Load of a pointer from bytes that were stored as integers does the same.
	Locate
)

var memOpNames = [...]string{
	"load", "store", "copy", "fill", "forget", "allocate", "free", "unwind", "scramble", "format",
	"readable", "writable", "isblock", "isinitialised", "blocks", "lost", "lost", "addressof", "locate",
}

func (op MemOp) String() string { return memOpNames[op] }

// IsQuery reports whether op only asks about memory.
func (op MemOp) IsQuery() bool { return op >= Readable }

// A Mem says what a Memory edge does. The terms that its Op does not mention are nil.
// Where the result is a pointer, the edge writes both Var and Var.Object.
type Mem struct {
	Op       MemOp
	At       Pointer
	Value    Pointer // a number has only the Offset
	Length   *term.Term
	Cell     Cell
	Site     *Site
	Contents Contents
	// Atomic says of the access to At that it does not race with another such.
	Atomic bool
}

// Operands returns At, Value and Length as five terms, of which some are nil.
func (m *Mem) Operands() [5]*term.Term {
	return [...]*term.Term{m.At.Object, m.At.Offset, m.Value.Object, m.Value.Offset, m.Length}
}

func present(terms ...*term.Term) []*term.Term {
	return slices.DeleteFunc(terms, func(t *term.Term) bool { return t == nil })
}

func (m *Mem) String() string {
	words := []string{m.Op.String()}
	if m.Cell.Bits > 0 {
		words = append(words, m.Cell.String())
	}
	if m.Site != nil {
		words = append(words, m.Site.Name)
	}
	operands := m.Operands()
	return fmt.Sprintf("%s%v", strings.Join(words, " "), present(operands[:]...))
}

// A Print is text in the manner of printf. On an edge other than a Format it is the program's
// output, which only the interpreter looks at: its terms do not count as read.
type Print struct {
	Format Pointer   // to a string
	Args   []Pointer // a number has only the Offset
	// List, if it has an Object, is where further arguments lie, each in a slot of ArgumentSlot bytes.
	List Pointer
	// Errors says that the text goes to the standard error.
	Errors bool
	// Double and LongDouble are the formats of those types.
	Double, LongDouble ieee.Format
}

// ArgumentSlot is the room of each variadic argument, which any scalar fits. A struct takes as many as it needs.
const ArgumentSlot = 16

// Operands returns the object and the offset of Format, of List and of each argument. Some are nil.
func (p *Print) Operands() []*term.Term {
	terms := []*term.Term{p.Format.Object, p.Format.Offset, p.List.Object, p.List.Offset}
	for _, a := range p.Args {
		terms = append(terms, a.Object, a.Offset)
	}
	return terms
}

// Writes returns the variables that e writes, leaving out what a callee does.
func (e *Edge) Writes() []*Var {
	switch {
	case e.Var == nil:
		return nil
	case e.writesObject():
		return []*Var{e.Var, e.Var.Object}
	}
	return []*Var{e.Var}
}

// Sets reports whether v is one of e.Writes.
func (e *Edge) Sets(v *Var) bool { return e.Var == v || e.writesObject() && e.Var.Object == v }

func (e *Edge) writesObject() bool {
	return (e.Kind == Memory || e.Kind == Sync) && e.Var != nil && e.Var.Object != nil
}

// Beyond returns the checks that a run might come to if it went on from n, in this activation, after it or in a procedure that Escapes.
// Unless the Unsupported check of a node is shown to hold, none of them may be said to.
func (p *Program) Beyond(n *Node) (checks []*Check) {
	type visit struct {
		node    *Node
		returns bool // to any caller, since the run was in this activation already
	}
	seen := map[visit]bool{}
	work := []visit{{n, true}}
	for _, f := range p.Procs {
		if f.Escapes {
			work = append(work, visit{f.Entry, false})
		}
	}
	for ; len(work) > 0; work = work[1:] {
		v := work[0]
		if seen[v] {
			continue
		}
		if seen[v] = true; !seen[visit{v.node, !v.returns}] {
			checks = append(checks, v.node.Checks...)
		}
		for _, e := range v.node.Out {
			if work = append(work, visit{e.To, v.returns}); e.Callee != nil {
				work = append(work, visit{e.Callee.Entry, false})
			}
		}
		if v.returns && v.node == v.node.Proc.Exit {
			for _, call := range v.node.Proc.Callers {
				work = append(work, visit{call.To, true})
			}
		}
	}
	slices.SortFunc(checks, func(a, b *Check) int { return a.ID - b.ID })
	return checks
}
