// Package cfg is the control-flow graph that every front end builds and every
// engine reads. It knows no source language.
//
// A run starts at Main.Entry. A node has either one outgoing edge, or Assume edges
// of which at most one is enabled, so a run is a function of its initial values and
// its inputs. Where no edge is enabled, as after abort or a false assumption, the run ends.
package cfg

import (
	"cmp"
	"strconv"
	"sync"

	"bicorn/internal/source"
	"bicorn/logic/ltl"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// A Program is a set of procedures over integer variables, and perhaps memory: see object.go. It does not change after Finish.
type Program struct {
	File    *source.File
	Procs   []*Proc // in source order
	Main    *Proc   // has no parameters and is never called
	Globals []*Var
	Vars    []*Var   // all variables, by Var.ID
	Nodes   []*Node  // all nodes, by Node.ID
	Checks  []*Check // by Check.ID, in order of position
	Hints   []*Hint
	// Assumptions says, in sentences for the report, what lowering took for granted.
	Assumptions []string
	// Guards lists the places where a run may end for that reason. Variant, set if there are some, lowers the source again.
	Guards  []*Guard
	Variant func(Variant) (*Program, error)
	// Edited, set if Entry is, lowers the source again and lets edit change that graph before it is finished. Its nodes have the same IDs.
	Edited func(edit func(*Program)) (*Program, error)
	// Warnings tells of source text that is perhaps not read as its author meant.
	Warnings []source.Warning
	// LeftOut has the functions that hold assertions and that no run from Entry can call.
	LeftOut []Omission
	// Unread has the translation units that could not be read. No result for such a program is safe.
	Unread []source.Unread
	// Includes names the files that were read besides File.
	Includes []string
	// Property is the question that the checks were made for, spelled as in package property; "" for all assertions.
	Property string
	// Formula is set if the property is a temporal one. Atoms has the meaning of each of its own.
	Formula *ltl.Spec
	Atoms   []Atom
	// Entry is the function at which the source's runs start, if that is not main.
	Entry string
	// Language is "vimp" or "c", and DataModel "LP64" or "ILP32" for C. They serve reports, never engines.
	Language, DataModel string
	Target              string // the machine, for C
	// Threads says that runs are interleavings: see thread.go. Engines for sequential programs answer ErrThreads.
	Threads   bool
	Locks     []*Lock // by Lock.ID
	AllMemory *Var    // set in a program with Threads that UsesMemory
	// WeakOrder, unless it is zero, is where threads ask for less than sequential consistency. The graph then lacks some runs.
	WeakOrder source.Pos
	// ErrorChecks says that some mutex may be of the kind Checked.
	ErrorChecks bool
	// UsesMemory says that a path leads to a Memory edge: see object.go. Finish sets it.
	// UsesFloats says likewise that some term has a floating-point sort. The front end sets it.
	UsesMemory, UsesFloats bool
	Sites                  []*Site // by Site.ID
	Objects                []*Site // those whose object exists from the start, by Site.Object less one
	PointerBits            uint8

	live     [][]*Var    // by Node.ID
	enliven  []sync.Once // by Proc.ID: works out live for its nodes
	modified [][]*Var    // by Proc.ID
}

// An Omission is a function that is not in the graph.
type Omission struct {
	Name string
	Pos  source.Pos
}

// A Proc is a procedure. A call binds Params, gives every other local its Init and goes to Entry.
type Proc struct {
	ID      int
	Name    string
	Pos     source.Pos
	Params  []*Var
	Locals  []*Var // Params and Result included
	Result  *Var   // written by Return edges; nil if none has a value
	Entry   *Node  // has no checks, no incoming edge and one Skip edge
	Exit    *Node  // has no outgoing edge
	Nodes   []*Node
	Callers []*Edge
	// Written is the name in the source, if Name has been made unique.
	Written string
	// Model marks a function of the language's library. It is a copy for one call in the source, whose position all its parts have.
	Model bool
	// Escapes says that what an Unsupported check stands for may call it.
	Escapes bool

	// Order lists the nodes that Entry reaches so that only edges into a LoopHead lead backward.
	Order []*Node

	inputs, olds, outputs []*Var
}

// SourceName returns the name by which the source knows f.
func (f *Proc) SourceName() string { return cmp.Or(f.Written, f.Name) }

// A Var is an integer variable. In the image of a program with memory, its Term may be an array instead.
type Var struct {
	ID   int
	Name string // unique among the variables of its procedure and the globals
	Pos  source.Pos
	Term *term.Term // the variable in terms; Term.Index is ID
	Proc *Proc      // nil for a global
	Slot int        // its position in Proc.Locals or Program.Globals

	// Init is the value at the start of the program or of each activation.
	Init num.Int
	// Arbitrary replaces Init by a value that the run chooses, for globals and locals of Main only.
	Arbitrary bool
	// Range, if not nil, bounds the values that a run chooses: by Havoc or Arbitrary.
	// It says nothing of assigned values, which lowering wraps or guards explicitly.
	Range *Range
	// Hidden marks a variable that the source does not name.
	Hidden bool
	// PerThread marks a global of which each thread has its own, and Atomic one on which there are no data races.
	PerThread, Atomic bool
	// Declared is set in a language with scopes and types, unless the variable is hidden.
	Declared *Declaration
	// Object is set on the offset of a pointer, and holds its object. That variable has IsObject.
	Object   *Var
	IsObject bool
	// Type is set on the offset of a pointer and on the bits of a float.
	Type *Type
	// CopyOf is set on an entry copy, which no edge mentions: see [Program.Olds].
	CopyOf *Var
}

// A Declaration says how source text can speak of a variable.
type Declaration struct {
	Name, Type string
	Start, End source.Pos // of its scope; that of a for statement starts at the keyword
}

// A Range is the integers from Lo to Hi.
type Range struct{ Lo, Hi num.Int }

// Contains returns the condition that t lies in r. A nil range contains everything.
func (r *Range) Contains(t *term.Term) *term.Term {
	if r == nil {
		return term.True
	}
	return term.And(term.Le(term.Const(r.Lo), t), term.Le(t, term.Const(r.Hi)))
}

// Has reports whether v lies in r.
func (r *Range) Has(v num.Int) bool { return r == nil || !v.Less(r.Lo) && !r.Hi.Less(v) }

// A Node is a program point.
type Node struct {
	ID      int
	Proc    *Proc
	Point   int        // the N of its name ppN; ID unless the front end numbers points itself
	Pos     source.Pos // of the statement that starts here, or that this point is part of
	Marks   Marks
	In, Out []*Edge
	Checks  []*Check // conditions that should hold whenever a run is here
	Hints   []*Hint
	Guards  []*Guard
}

// Marks is a set of facts about a node.
type Marks uint8

// The marks. Front ends set the first three and Finish the others.
const (
	Statement  Marks = 1 << iota // a source statement starts here
	BlockStart                   // a source block starts here
	SourceLoop                   // each iteration of a source loop starts here; Pos is at its keyword
	Reachable                    // a path of edges leads here from the procedure's entry
	LoopHead                     // every cycle of edges, irreducible or not, has a node so marked
	Cut                          // has a predicate in the large-block encoding
	End                          // set by a front end: the program ends here, by a call such as exit, and no edge leads on
	onPath                       // of the search for Proc.Order, while that lasts
)

// Is reports whether n has any of the marks m.
func (n *Node) Is(m Marks) bool { return n.Marks&m != 0 }

// String returns ppN, entry_F or exit_F.
func (n *Node) String() string {
	switch n {
	case n.Proc.Entry:
		return "entry_" + n.Proc.Name
	case n.Proc.Exit:
		return "exit_" + n.Proc.Name
	}
	return "pp" + strconv.Itoa(n.Point)
}

// Call returns the Call edge that leaves n, or nil.
func (n *Node) Call() *Edge {
	if len(n.Out) == 1 && n.Out[0].Kind == Call {
		return n.Out[0]
	}
	return nil
}

// Terms returns those that the checks, the hints and the edges of n evaluate.
func (n *Node) Terms() (terms []*term.Term) {
	for _, c := range n.Checks {
		terms = append(terms, c.Cond)
	}
	for _, h := range n.Hints {
		terms = append(terms, h.Cond)
	}
	for _, e := range n.Out {
		terms = append(terms, e.Reads()...)
	}
	return terms
}

// A Kind says what an edge does.
type Kind uint8

// The kinds of edge.
const (
	Skip   Kind = iota // nothing
	Assign             // Var := Expr
	Havoc              // Var := the next input, within Var.Range
	Assume             // enabled only if the Boolean Expr holds
	Call               // runs Callee on Args, then Var := its result, unless Var is nil
	Return             // leads to the exit; Var := Expr, where Var is Proc.Result, unless both are nil
	Sync               // an Action, in a program with Threads
	Memory             // a Mem
)

// An Edge is one step within a procedure. Its terms are total and have no effects.
type Edge struct {
	From, To *Node
	Kind     Kind
	// Implicit marks an Assume that the language adds, such as the absence of overflow.
	Implicit bool
	Var      *Var
	Expr     *term.Term
	Callee   *Proc
	Args     []*term.Term
	Pos      source.Pos
	// Text is the step in source terms: "x := e", "[c]", "![c]", "check(c)", "x := f(a)", "return e".
	Text string
	// Input is set on a Havoc that stands for a call in the source.
	Input *InputCall
	// Fails marks a Havoc that says whether an allocation or another call of the library fails: 1 if it does.
	Fails bool
	// Argument marks a Havoc by which the caller of the entry chooses a part of an argument.
	Argument bool
	// Action is set on a Sync.
	Action *Action
	// Mem is set on a Memory edge, and Print on one of any kind that produces text.
	Mem   *Mem
	Print *Print
}

// An InputCall is a call of a function that has no body.
type InputCall struct {
	Function string
	End      source.Pos // of the closing parenthesis
	// Result is the value of the call, over Edge.Var: a name such as __VERIFIER_nondet_uint may promise another type than is declared.
	Result *term.Term
}

// Reads returns the terms that e evaluates.
func (e *Edge) Reads() []*term.Term {
	switch {
	case e.Expr != nil:
		return []*term.Term{e.Expr}
	case e.Kind == Memory:
		operands := e.Mem.Operands()
		if e.Mem.Op == Format {
			return present(append(operands[:], e.Print.Operands()...)...)
		}
		return present(operands[:]...)
	}
	return e.Args
}
