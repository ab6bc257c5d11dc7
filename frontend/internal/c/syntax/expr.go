package syntax

import (
	"math/big"

	"bicorn/frontend/internal/c/cpp"
	"bicorn/frontend/internal/c/ctype"
	"bicorn/internal/source"
	"bicorn/logic/num"
)

// An Op is the kind of an expression.
type Op uint8

// The kinds of expression. Parentheses leave no trace. Nor does the reading of an lvalue, or a conversion
// between scalars that an operator, an assignment or a call implies. An array that becomes a pointer does.
const (
	Const    Op = iota // Value
	Name               // Var; an lvalue
	Unary              // Token Args[0]
	Binary             // Args[0] Token Args[1], on numbers or pointers
	Logical            // likewise, for && and ||
	Choice             // Args[0] ? Args[1] : Args[2]
	Comma              // Args, in order
	Assign             // Target Token= Args[0], where Token may be empty; Var is set if Target is a Name
	Prefix             // ++Target or --Target; Token is + or -, Args[0] is 1, and Var is as for Assign
	Postfix            // likewise
	Cast               // (C)Args[0]
	Call               // Func(Args)
	Compound           // ({ Body; Args[0]; }), where Args may be empty

	Float    // Real()
	String   // Bytes(); an lvalue, of an array type
	Deref    // *Args[0]; an lvalue
	Index    // Args[0][Args[1]], the pointer first; an lvalue. If Args[0] is a Decay, that is the array. It may be a vector
	Member   // Field() of Args[0]; an lvalue if that is one. In p->f, Args[0] is the Deref of p
	Literal  // a compound literal, with the initialiser Args[0]; an lvalue
	Function // Func, where it is not yet a pointer: only the Target of an Address
	Address  // &Target, or a function used as a value; Var or Func is set if Target is just that
	Decay    // the address of the first element of the array Args[0]
	Initial  // an object of zeros, in which Args[i] is stored at Parts()[i], in order

	CallThrough  // Target(Args), where Target is a pointer
	SizeOf       // the size of Of(), which is variable, once any Args are evaluated
	NextArgument // va_arg(Args[0], C)
	Default      // Args[0] ?: Args[1]
	Component    // __real__ or __imag__ of Args[0], as Token says
	LabelAddress // Token, which is && and the name of a label
	Jump         // goto *Args[0]
	Assembler    // an asm with the template Bytes() and the operands Args
	Known        // no part of a tree: the lowering makes one for a value that it has, or for a mere position, with the text Token
)

// Traits says what occurs anywhere in an expression.
type Traits uint8

// The traits.
const (
	Effects    Traits = 1 << iota // an assignment, a call, a statement or something refused
	Divides                       // a divisor other than a positive literal
	Computes                      // arithmetic in a signed type
	Shifts                        // a shift by other than a literal
	ReadsState                    // a static variable that is not in memory
	Loads                         // an lvalue in memory, even if only its address is taken
	Stores                        // an assignment to one
	Volatile                      // the name of a volatile variable
)

// An Expr is an expression.
type Expr struct {
	Op     Op
	Traits Traits
	height int32
	C      *ctype.Type // that of an lvalue has its qualifiers
	Type   Type        // of C
	Pos    source.Pos  // of its first token, in the main file
	Token  string      // an operator, or the spelling of a leaf
	Args   []*Expr
	Target *Expr
	Value  num.Int
	Var    *Var
	Func   *Func
	Body   *Stmt
	// Storage is the object of a Literal, or the one that holds the struct or union which a call, a cast or a Compound gives.
	Storage *Var
	// Err is set exactly if the graph cannot express the expression, by its type or by its kind.
	Err *source.Error

	first, last *cpp.Token
	at          *cpp.Token // its operator
	closing     *cpp.Token // the parenthesis of a call
	detail      any
}

// A Part is a place within an object that has an initial value.
type Part struct {
	Offset int64        // in bytes; a flexible array member lies beyond the size of its struct
	Type   *ctype.Type  // a scalar, a struct or union, or an array that takes a string: as much of it as fits
	Field  *ctype.Field // for its Bit and Width, if the part is a bit-field; else nil
}

// Span returns where e is written, which may be in a header. It is zero for an expression that the source does not have.
func (e *Expr) Span() source.Span {
	if e == nil || e.first == nil {
		return source.Span{}
	}
	return e.first.Through(e.last)
}

// End returns the position of the closing parenthesis of a call in the main file. It is zero for one that the source does not have.
func (e *Expr) End() source.Pos {
	if e.closing == nil {
		return source.Pos{}
	}
	return e.closing.Pos()
}

// Field returns the member that a Member selects.
func (e *Expr) Field() *ctype.Field { return e.detail.(*ctype.Field) }

// Real returns the value of a Float, rounded to its type. If that is complex, it is the imaginary part.
func (e *Expr) Real() *big.Float { return e.detail.(*big.Float) }

// Bytes returns the contents of a String as they lie in memory, with the zero at the end.
func (e *Expr) Bytes() []byte { return e.detail.([]byte) }

// Parts returns where the operands of an Initial go.
func (e *Expr) Parts() []Part { return e.detail.([]Part) }

// Of returns the type whose size a SizeOf is.
func (e *Expr) Of() *ctype.Type { return e.detail.(*ctype.Type) }

// Callees returns the functions that a CallThrough may call: those that have their address taken, and fit it.
func (e *Expr) Callees() []*Func { return e.detail.([]*Func) }

// Uncast returns e without its casts.
func (e *Expr) Uncast() *Expr {
	for e.Op == Cast {
		e = e.Args[0]
	}
	return e
}

// IsLvalue reports whether e denotes an object.
func (e *Expr) IsLvalue() bool {
	switch e.Op {
	case Name, String, Deref, Index, Literal:
		return true
	case Member, Component:
		return e.Args[0].IsLvalue()
	}
	return false
}

// IsString reports whether e is a string literal, or the pointer that one becomes.
func (e *Expr) IsString() bool { return e.Op == String || e.Op == Decay && e.Args[0].Op == String }

// IsNull reports whether e is the constant 0, cast to any type.
func (e *Expr) IsNull() bool {
	return e.Op == Const && e.Value.IsZero() || e.Op == Cast && e.Args[0].IsNull()
}

// Walk visits e and every expression within it, but for a Target that Var or Func stands for.
func (e *Expr) Walk(visit func(*Expr)) {
	if e == nil {
		return
	}
	visit(e)
	e.Body.Walk(visit)
	if e.Var == nil && e.Func == nil {
		e.Target.Walk(visit)
	}
	for _, a := range e.Args {
		a.Walk(visit)
	}
}
