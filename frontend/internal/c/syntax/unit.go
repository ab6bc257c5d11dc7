// Package syntax reads C11 with gcc's extensions into a typed tree.
//
// One pass of recursive descent parses, resolves names and derives types, as C needs all three
// at once. In the tree of
//
//	p->slot[i] += 1;
//
// an Assign has as its Target the Index of i into the Decay of the Member slot of the Deref of p.
// Each node has its type in C and its place in the source. Constants of sizeof, _Alignof, offsetof
// and enumerators are folded, _Generic has made its choice, and an initialiser is a list of offsets.
//
// A second pass notes what each expression and function does. It also gives each construct
// that the graph cannot express the error that it causes if a run can reach it.
// Nested functions, and whatever runs code without a call or gives it a second name, are refused outright.
package syntax

import (
	"slices"
	"sync"

	"bicorn/frontend/internal/c/ctype"
	"bicorn/internal/source"
)

// A Unit is a translation unit, or several that are linked.
type Unit struct {
	Target  *ctype.Target
	Globals []*Var  // static locals included
	Funcs   []*Func // all that are declared or used, less what only a built-in header names
	// Preamble is what the file needs before it, beyond what a compiler knows: the macros of the options, and Booleans.
	Preamble string
	Includes []string // the files that were read, but for the built-in headers
	Warnings []source.Warning
	Unread   []source.Unread
	Mains    []*Func // of the units that are left out for them
	// Lowering is held while a graph is made of the unit. Graphs may share it, and its tokens note the positions that they give out.
	Lowering sync.Mutex

	defined []*Func
	byLabel map[string]*Func
	common  bool // as in project.Flags
}

// Func returns the function with the given Label, or nil.
func (u *Unit) Func(label string) *Func { return u.byLabel[label] }

// Has reports whether f is one of the functions of u.
func (u *Unit) Has(f *Func) bool { return f.unit == u }

// Callees returns the functions of u that a CallThrough of another unit may call.
func (u *Unit) Callees(call *Expr) []*Func {
	return slices.DeleteFunc(slices.Clone(u.Funcs), func(f *Func) bool { return !f.Addressed || !f.fits(call) })
}

// A Var is a variable or a parameter.
type Var struct {
	Name  string
	C     *ctype.Type
	Type  Type  // of C
	Align int64 // what the declaration asks for, or 0
	Pos   source.Pos
	// The scope ends at End, which is zero at file scope. Start is set if a for statement declares the variable.
	Start, End source.Pos
	Func       *Func // in which it is declared; nil at file scope
	Static     bool  // lives as long as the program
	Extern     bool  // is declared, but defined elsewhere
	Optional   bool  // is weak and Extern, so its address may be null
	Length     int64 // of a parameter that is declared as an array of constant length; else 0
	Init       *Expr // nil, or else an Initial unless the variable is an integer

	Volatile, Atomic, PerThread bool

	Used      bool // some expression names it, other than a sizeof, a cast of it to void or its address for the thread library
	Written   bool // some expression assigns it or takes its address; not kept for one in memory
	Fleeting  bool // it is the result of a call, and an array in it decays to a pointer that must not outlast the statement
	Addressed bool // some expression takes its address or that of a part, if only by the decay of an array

	builtIn        bool // only a built-in header declares it
	internal, weak bool
}

// InMemory reports whether v is an object in the graph, and not a variable.
func (v *Var) InMemory() bool { return v.Addressed || !v.Type.IsScalar() }

// A Func is a function.
type Func struct {
	Name        string
	Label       string    // Name, or for a static function whose name is taken, UNIT.Name
	Internal    bool      // is static
	Contract    *Contract // may be nil
	Pos         source.Pos
	C           *ctype.Type
	Result      Type
	Params      []*Var
	Body        *Stmt // nil if it is not defined
	Declared    bool
	Standard    bool   // a header of the C library declares it
	Wraps       bool   // its signed arithmetic does
	LooseFloats string // as in the flags of its unit
	Variadic    bool   // takes arguments beyond Params
	NoReturn    bool
	Alias       bool // is a second name for a function that the file defines inline
	Optional    bool // is weak and not defined, so its address may be null
	Included    bool // is defined in a header, or in another unit than the program's own file
	HasLabels   bool
	Labels      []string // those whose address is taken
	Addressed   bool     // is used as a value
	Returned    *Var     // what its postconditions call result, or nil

	// What the body itself does.
	Calls         []*Func
	Reads, Writes []*Var // static variables that are not in memory
	Traits        Traits // of all its expressions

	named             bool // by an expression, or by a declaration of the user's
	weak              bool
	same              *Func // for which it is a second name, until the units are linked
	inline, outOfLine bool  // some declaration says inline, and some does not or says extern
	unit              *Unit
}
