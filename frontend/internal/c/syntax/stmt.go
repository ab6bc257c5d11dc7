package syntax

import "bicorn/internal/source"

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
	Measure // Expr is the length of the arrays with this Extent; if that is 0, it is evaluated and not used
)

// A Stmt is a statement.
type Stmt struct {
	Kind Kind
	// OfParameter says that a Measure is in the type of one, where compilers let any length pass.
	OfParameter bool
	Extent      int32
	Pos, End    source.Pos // End is at the closing brace of a block
	Expr, Step  *Expr
	Body, Else  *Stmt
	List        []*Stmt
	Var         *Var
	Name        string
	// Temporaries has the Storage of the expressions in a block, but for those in an inner one.
	Temporaries []*Var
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
