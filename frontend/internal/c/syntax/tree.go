// Package syntax reads C into a small typed tree of its integer part.
//
// modernc.org/cc/v4 preprocesses, parses and resolves names; no other package sees its types.
// The types of integer expressions are derived here, as gcc does for x86. A construct outside
// the integer part stays in the tree with the error that it causes if a run can reach it.
package syntax

import (
	"bicorn/internal/source"
	"bicorn/logic/num"
)

// A Unit is a translation unit.
type Unit struct {
	Globals []*Var  // static locals included
	Funcs   []*Func // all that are declared or called
	// Preamble is what the file needs before it, beyond what a compiler knows: the macros of the options, and Booleans.
	Preamble string
	Includes []string // the files that were read, but for the built-in headers
}

// Func returns the function with the given name, or nil.
func (u *Unit) Func(name string) *Func {
	for _, f := range u.Funcs {
		if f.Name == name {
			return f
		}
	}
	return nil
}

// A Var is a variable or a parameter.
type Var struct {
	Name string
	Type Type
	Pos  source.Pos
	// The scope ends at End, which is zero at file scope. Start is set if a for statement declares the variable.
	Start, End source.Pos
	Func       *Func // in which it is declared; nil at file scope
	Static     bool  // lives as long as the program
	Extern     bool  // is declared, but defined elsewhere
	Init       *Expr // or nil

	Volatile, Atomic, PerThread bool

	Used    bool // some expression names it, other than a sizeof or a cast of it to void
	Written bool // some expression assigns it or takes its address
}

// A Func is a function.
type Func struct {
	Name      string
	Pos       source.Pos
	Result    Type
	Params    []*Var
	Body      *Stmt // nil if it is not defined
	Declared  bool
	Standard  bool // a built-in header declares it
	Variadic  bool // takes arguments beyond Params
	NoReturn  bool
	Alias     bool // is a second name for a function that the file defines
	Included  bool // is defined in a header
	HasLabels bool
	Returned  *Var // what its postconditions call result, or nil

	// What the body itself does.
	Calls         []*Func
	Reads, Writes []*Var // static variables only
	Computes      bool   // some expression has that trait
}

// An Op is the kind of an expression.
type Op uint8

// The kinds of expression. Parentheses and implicit conversions leave no trace.
const (
	Const    Op = iota // Value
	Name               // Var
	Unary              // Token Args[0]
	Binary             // Args[0] Token Args[1]
	Logical            // likewise, for && and ||
	Choice             // Args[0] ? Args[1] : Args[2]
	Comma              // Args, in order
	Assign             // Var Token= Args[0], where Token may be empty
	Prefix             // ++Var or --Var; Token is + or -, and Args[0] is 1
	Postfix            // likewise
	Cast               // (Type)Args[0]
	Call               // Func(Args)
	Compound           // ({ Body; Args[0]; }), where Args may be empty
	String             // a string literal
	Address            // &Var, or the address of Func
	Refused            // anything else; Args are the operands that are known
)

// Traits says what occurs anywhere in an expression.
type Traits uint8

// The traits.
const (
	Effects    Traits = 1 << iota // an assignment, a call, a statement or something refused
	Divides                       // a divisor other than a positive literal
	Computes                      // arithmetic in a signed type
	Shifts                        // a shift by other than a literal
	ReadsState                    // a static variable
)

// An Expr is an expression.
type Expr struct {
	Op     Op
	Traits Traits
	Type   Type
	Pos    source.Pos // of its first token
	End    source.Pos // of a call's closing parenthesis
	Token  string     // an operator, or the spelling of a leaf
	Args   []*Expr
	Value  num.Int
	Var    *Var
	Func   *Func
	Body   *Stmt
	// Err is set exactly if the type is not an integer or void, or the expression is Refused.
	Err error
}

// IsNull reports whether e is the constant 0, cast to any type.
func (e *Expr) IsNull() bool {
	return e.Op == Const && e.Value.IsZero() || e.Op == Cast && e.Args[0].IsNull()
}

// Walk visits e and every expression within it.
func (e *Expr) Walk(visit func(*Expr)) {
	if e == nil {
		return
	}
	visit(e)
	e.Body.Walk(visit)
	for _, a := range e.Args {
		a.Walk(visit)
	}
}

// A Kind is the kind of a statement.
type Kind uint8

// The kinds of statement.
const (
	Block    Kind = iota // { List }; also the empty statement
	Declare              // Var, with its Init unless it is static
	Evaluate             // Expr;
	If                   // if (Expr) Body else Else
	While                // for (; Expr; Step) Body, where both may be nil
	Do                   // do Body while (Expr)
	Switch               // switch (Expr) Body, whose Case statements are List
	Case                 // case Expr ... Step: Body; Step is nil but in a range, Expr is nil for default
	Label                // Name: Body
	Goto                 // goto Name
	Break
	Continue
	Return  // return Expr, which may be nil
	Measure // Expr is the length of an array, which is evaluated and not used
)

// A Stmt is a statement.
type Stmt struct {
	Kind       Kind
	Pos, End   source.Pos // End is at the closing brace of a block
	Expr, Step *Expr
	Body, Else *Stmt
	List       []*Stmt
	Var        *Var
	Name       string
}

// Walk visits every expression within s.
func (s *Stmt) Walk(visit func(*Expr)) {
	if s == nil {
		return
	}
	if s.Kind == Declare && !s.Var.Static {
		s.Var.Init.Walk(visit)
	}
	s.Expr.Walk(visit)
	s.Step.Walk(visit)
	s.Body.Walk(visit)
	s.Else.Walk(visit)
	if s.Kind == Block {
		for _, inner := range s.List {
			inner.Walk(visit)
		}
	}
}
