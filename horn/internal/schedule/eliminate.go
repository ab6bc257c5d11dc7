package schedule

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"bicorn/internal/source"
	"bicorn/logic/chc"
	"bicorn/logic/smtlib"
	"bicorn/logic/term"
)

// eliminationTime bounds the search for a model without quantifiers, which can be exponentially larger.
const eliminationTime = 2 * time.Second

// withoutQuantifiers returns a checked answer whose model has no quantifier, if it can do without them
// or Z3 can eliminate them, and else answer.
func (s *scheduler) withoutQuantifiers(ctx context.Context, answer chc.Answer) chc.Answer {
	defer s.spend("check", time.Now())
	ctx, cancel := context.WithTimeout(ctx, eliminationTime)
	defer cancel()
	plain := chc.Answer{Status: chc.Sat, Model: answer.Model.QuantifierFree(), Engine: answer.Engine}
	if !maps.Equal(plain.Model, answer.Model) && s.certify(ctx, &plain) == nil {
		return plain
	}
	plain.Model = maps.Clone(answer.Model)
	for p, def := range answer.Model {
		if term.TheoryOf(def).Has(term.Quantifiers) {
			var err error
			if plain.Model[p], err = s.eliminate(ctx, def); err != nil {
				return answer
			}
		}
	}
	if maps.Equal(plain.Model, answer.Model) || s.certify(ctx, &plain) != nil {
		return answer
	}
	return plain
}

func (s *scheduler) eliminate(ctx context.Context, formula *term.Term) (*term.Term, error) {
	failed := errors.New("the quantifiers remain")
	if term.TheoryOf(formula).Has(term.Arrays | term.Functions) {
		return nil, failed
	}
	pipe, err := s.Z3.Open(ctx)
	if err != nil {
		return nil, err
	}
	defer pipe.Close()
	var names smtlib.Names
	scope := smtlib.NewSignature(names.Numbered).NewScope(names.Numbered)
	text := scope.Text(formula)
	var constants strings.Builder
	for _, v := range scope.Vars {
		fmt.Fprintf(&constants, "(declare-const %s %s)\n", scope.Name(v), scope.Sort(v.Sort))
	}
	reply, err := pipe.Ask(strings.Join(scope.Declarations, "\n") + constants.String() + "(assert " + text + ")(apply (then qe-light qe2 simplify))")
	if err != nil {
		return nil, err
	}
	// The reply is (goals (goal FORMULA... :precision precise :depth N)).
	f := &source.File{Text: reply}
	goals, err := smtlib.Parse(f)
	if err != nil || len(goals) != 1 || len(goals[0].List) != 2 {
		return nil, failed
	}
	reader, goal := scope.Reader(f), goals[0].List[1].List
	for _, v := range scope.Vars {
		_ = reader.Declare(&smtlib.Sexp{Text: scope.Name(v)}, smtlib.Constant(v)) // the names are distinct symbols
	}
	end := slices.IndexFunc(goal, func(e *smtlib.Sexp) bool { return e.Is(":precision") })
	if end < 1 {
		return nil, failed
	}
	return reader.TermOf(term.Bool, &smtlib.Sexp{List: append([]*smtlib.Sexp{{Text: "and"}}, goal[1:end]...)})
}
