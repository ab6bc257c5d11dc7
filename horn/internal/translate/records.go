package translate

import (
	"context"
	"slices"

	"bicorn/logic/chc"
	"bicorn/logic/smt"
	"bicorn/logic/term"
)

// maxFields bounds the parts of a record, which records within records could make exponentially many.
const maxFields = 200

// Records replaces each datatype with one constructor by its fields. It loses nothing.
var Records = &Translation{From: term.Datatypes, Translate: func(_ context.Context, source *chc.System, z3 *smt.Z3) Image {
	if !slices.ContainsFunc(source.Clauses, func(c *chc.Clause) bool {
		return slices.ContainsFunc(c.Vars(), func(v *term.Term) bool { return recordFields(v.Sort) != nil })
	}) {
		return nil
	}
	return Change{Parts: recordParts, Whole: wholeRecord, Apply: applyToRecords}.Of(source, z3)
}}

// recordFields returns those of a record that is flattened, and nil for any other sort.
func recordFields(s term.Sort) []term.Field {
	if budget := maxFields; !isRecord(s) || !fits(s, &budget) {
		return nil
	}
	return append([]term.Field{}, s.Datatype().Constructors[0].Fields...)
}

func isRecord(s term.Sort) bool { return s.Datatype() != nil && len(s.Datatype().Constructors) == 1 }

func fits(s term.Sort, budget *int) bool {
	*budget--
	return *budget >= 0 && (!isRecord(s) || !slices.ContainsFunc(s.Components(), func(c term.Sort) bool { return !fits(c, budget) }))
}

func recordParts(t *term.Term) []*term.Term {
	fields := recordFields(t.Sort)
	if fields == nil {
		return []*term.Term{t}
	}
	var parts []*term.Term
	for i := range fields {
		parts = append(parts, recordParts(term.FieldOf(t, 0, i))...)
	}
	return parts
}

func wholeRecord(sort term.Sort, parts []*term.Term) *term.Term {
	var take func(term.Sort) *term.Term
	take = func(s term.Sort) (t *term.Term) {
		fields := recordFields(s)
		if fields == nil {
			t, parts = parts[0], parts[1:]
			return t
		}
		values := make([]*term.Term, len(fields))
		for i, f := range fields {
			values[i] = take(f.Sort)
		}
		return s.Datatype().Construct(0, values...)
	}
	return take(sort)
}

func applyToRecords(t *term.Term, operands [][]*term.Term, _ func(*term.Term)) []*term.Term {
	switch t.Op {
	case term.OpConst:
		return recordParts(t)
	case term.OpEq:
		return []*term.Term{term.AllEq(operands[0], operands[1])}
	case term.OpIte:
		return Choose(operands)
	}
	args := make([]*term.Term, len(t.Args))
	for i, a := range t.Args {
		args[i] = wholeRecord(a.Sort, operands[i])
	}
	return recordParts(t.With(args...))
}

// Choose returns the parts of an OpIte, given those of its operands.
func Choose(operands [][]*term.Term) []*term.Term {
	parts := make([]*term.Term, len(operands[1]))
	for i := range parts {
		parts[i] = term.Ite(operands[0][0], operands[1][i], operands[2][i])
	}
	return parts
}
