package smt

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"bicorn/internal/source"

	"bicorn/logic/smtlib"
	"bicorn/logic/term"
)

// A Result is the answer to a satisfiability query.
type Result uint8

// The results. Unknown also stands for a time-out and for a solver that has failed.
const (
	Unknown Result = iota
	Sat
	Unsat
)

func (r Result) String() string { return [...]string{"unknown", "sat", "unsat"}[r] }

// A Solver is an incremental SMT session over terms. It declares variables as they occur,
// under canonical names. Quantifiers, recursive functions and bit operations on integers are uninterpreted,
// so a Sat that involves them may be spurious. Once the process has failed or the context has ended, every query is Unknown and Err says why.
type Solver struct {
	*Pipe
	z3       *Z3
	names    map[*term.Term]string
	declared []*term.Term
	symbols  *smtlib.Signature
	sent     int // of its declarations
	scopes   []scope
	assumed  []*term.Term
	timeout  time.Duration
}

// A scope is what had been declared at an open Push.
type scope struct{ variables, declarations int }

// Start opens a session, which the caller must Close.
func (z *Z3) Start(ctx context.Context) (*Solver, error) {
	pipe, err := z.Open(ctx)
	if err != nil {
		return nil, err
	}
	return z.session(pipe), nil
}

func (z *Z3) session(pipe *Pipe) *Solver {
	pipe.Send("(set-option :produce-unsat-cores true)\n" + smtlib.BitFunctions)
	if z.plain != nil {
		pipe.Send("(set-option :smt.arith.solver 2)")
	}
	var names smtlib.Names
	symbols := smtlib.NewSignature(func(string) string { return names.Numbered("d") })
	symbols.Opaque = true
	return &Solver{Pipe: pipe, z3: z, names: map[*term.Term]string{}, symbols: symbols}
}

// StartOrFail is Start, but if there can be no session it returns one that has failed.
func (z *Z3) StartOrFail(ctx context.Context) *Solver {
	s, err := z.Start(ctx)
	if err != nil {
		return z.session(&Pipe{ctx: ctx, stop: func() {}, wait: func() error { return nil }, err: err})
	}
	return s
}

// Within returns limit, or the timeout of a query if that is less.
func (s *Solver) Within(limit time.Duration) time.Duration {
	if s.timeout > 0 {
		return min(limit, s.timeout)
	}
	return limit
}

// Sibling opens an empty session that is killed after limit or this session's timeout, or when this one ends.
func (s *Solver) Sibling(limit time.Duration) (*Solver, error) {
	ctx, cancel := context.WithTimeout(s.ctx, s.Within(limit))
	sibling, err := s.z3.Start(ctx)
	if err != nil {
		cancel()
		return nil, err
	}
	sibling.stop = cancel
	return sibling, nil
}

// Text returns t as this session spells it, and declares its new variables.
func (s *Solver) Text(t *term.Term) string {
	defer s.declare()
	return s.symbols.Term(term.SplitWraps()(t), func(v *term.Term) string {
		name, ok := s.names[v]
		if !ok {
			name = "v" + strconv.Itoa(len(s.declared))
			s.names[v], s.declared = name, append(s.declared, v)
			sort := s.symbols.Sort(v.Sort)
			s.declare()
			s.Send("(declare-const " + name + " " + sort + ")")
		}
		return name
	})
}

// declare sends the declarations of datatypes and functions that the solver lacks.
func (s *Solver) declare() {
	for ; s.sent < len(s.symbols.Declarations); s.sent++ {
		s.Send(s.symbols.Declarations[s.sent])
	}
}

// Assert adds formulas to the current scope.
func (s *Solver) Assert(formulas ...*term.Term) {
	if t := term.And(formulas...); t != term.True {
		s.Send("(assert " + s.Text(t) + ")")
	}
}

// Push opens a scope.
func (s *Solver) Push() {
	s.scopes = append(s.scopes, scope{len(s.declared), s.sent})
	s.Send("(push 1)")
}

// Pop forgets all that was asserted since the matching Push.
func (s *Solver) Pop() {
	kept := s.scopes[len(s.scopes)-1]
	for _, v := range s.declared[kept.variables:] {
		delete(s.names, v)
	}
	s.declared, s.sent, s.scopes = s.declared[:kept.variables], kept.declarations, s.scopes[:len(s.scopes)-1]
	s.Send("(pop 1)")
	s.declare()
}

// SetTimeout limits the wall time of each later query. Zero lifts the limit.
// Z3 can overrun it on non-linear problems; only the context is a hard bound.
func (s *Solver) SetTimeout(d time.Duration) {
	if d == s.timeout {
		return
	}
	s.timeout = d
	ms := int64(1<<32 - 1)
	if d != 0 {
		ms = min(max(d.Milliseconds(), 1), ms)
	}
	s.Send(fmt.Sprintf("(set-option :timeout %d)", ms))
}

// Check decides the assertions under assumptions, each a Boolean variable or its negation.
func (s *Solver) Check(assumptions ...*term.Term) Result {
	s.assumed = assumptions
	command := "(check-sat)"
	if len(assumptions) > 0 {
		command = "(check-sat-assuming (" + s.list(assumptions) + "))"
	}
	reply, err := s.Ask(command)
	if err != nil {
		return Unknown
	}
	return s.result(reply)
}

func (s *Solver) result(reply string) Result {
	switch reply {
	case "unknown":
	case "sat":
		return Sat
	case "unsat":
		return Unsat
	default:
		s.unexpected(reply)
	}
	return Unknown
}

// Solve decides the assertions together with formula, which it then forgets.
// If they are satisfiable it also returns values for wanted.
func (s *Solver) Solve(formula *term.Term, wanted ...*term.Term) (Result, term.Env) {
	if s.z3.plain != nil {
		return s.solveByCases(formula, wanted)
	}
	return s.solve(formula, wanted)
}

func (s *Solver) solve(formula *term.Term, wanted []*term.Term) (Result, term.Env) {
	if formula == term.False {
		return Unsat, nil
	}
	s.Push()
	defer s.Pop()
	s.Assert(formula)
	result := s.Check()
	if result != Sat {
		return result, nil
	}
	env := s.Values(wanted...)
	if env == nil {
		return Unknown, nil
	}
	return Sat, env
}

// SolveEach is Solve for many formulas in one exchange with the solver.
func (s *Solver) SolveEach(formulas []*term.Term) []Result {
	results := make([]Result, len(formulas))
	var asked []int
	for i, f := range formulas {
		if f == term.False || s.z3.plain != nil {
			results[i], _ = s.Solve(f)
			continue
		}
		s.Push()
		s.Assert(f)
		s.Send("(check-sat)")
		s.Pop()
		asked = append(asked, i)
	}
	if len(asked) == 0 {
		return results
	}
	reply, err := s.Ask("")
	answers := strings.Fields(reply)
	if err == nil && len(answers) != len(asked) {
		s.unexpected(reply)
	} else if err == nil {
		for j, i := range asked {
			results[i] = s.result(answers[j])
		}
	}
	return results
}

// Valid reports whether the assertions are known to imply formula.
func (s *Solver) Valid(formula *term.Term) bool {
	result, _ := s.Solve(term.Not(formula))
	return result == Unsat
}

// Values returns the value of each of terms after a Sat, or nil if the solver has failed or has one that no term spells.
// A variable that the session has not seen is the [term.Zero] of its sort.
func (s *Solver) Values(terms ...*term.Term) term.Env {
	// A declaration would discard the model.
	known := term.Substituter(func(v *term.Term) *term.Term {
		if _, ok := s.names[v]; ok {
			return v
		}
		return term.Zero(v.Sort)
	})
	env := make(term.Env, len(terms))
	var asked []*term.Term
	for _, t := range terms {
		if value := known(t); value.IsConst() {
			env[t] = value.Value()
		} else {
			asked = append(asked, t)
		}
	}
	if len(asked) == 0 {
		return env
	}
	reply, pairs := s.askList("(get-value (" + s.list(term.Map(known, asked)) + "))")
	if len(pairs) != len(asked) {
		return nil
	}
	reader := s.symbols.Reader(reply)
	for i, pair := range pairs {
		if len(pair.List) != 2 {
			return nil
		}
		value, err := reader.TermOf(asked[i].Sort, pair.List[1])
		if err != nil || !value.IsConst() {
			return nil
		}
		env[asked[i]] = value.Value()
	}
	return env
}

// Core returns assumptions of the last Check that suffice for its Unsat, in their order.
func (s *Solver) Core() []*term.Term {
	inCore := map[string]bool{}
	_, listed := s.askList("(get-unsat-core)")
	for _, e := range listed {
		if len(e.List) == 2 {
			inCore["(not "+e.List[1].Text+")"] = true
		} else {
			inCore[e.Text] = true
		}
	}
	var core []*term.Term
	for _, a := range s.assumed {
		if s.err != nil || inCore[s.Text(a)] {
			core = append(core, a)
		}
	}
	return core
}

func (s *Solver) list(terms []*term.Term) string {
	texts := make([]string, len(terms))
	for i, t := range terms {
		texts[i] = s.Text(t)
	}
	return strings.Join(texts, " ")
}

func (s *Solver) askList(command string) (*source.File, []*smtlib.Sexp) {
	reply, err := s.Ask(command)
	if err != nil {
		return nil, nil
	}
	f := &source.File{Text: reply}
	parsed, err := smtlib.Parse(f)
	if err != nil || len(parsed) != 1 || !parsed[0].IsList() {
		s.unexpected(reply)
		return nil, nil
	}
	return f, parsed[0].List
}

func (s *Solver) unexpected(reply string) {
	_ = s.fail(fmt.Errorf("the solver printed %.80q", reply)) // kept for Err
}
