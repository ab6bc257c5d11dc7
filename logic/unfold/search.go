package unfold

import (
	"slices"

	"bicorn/logic/smt"
	"bicorn/logic/term"
)

// maxPerRound bounds the instances of laws that one model brings in.
const maxPerRound = 12

type search struct {
	solver *smt.Solver
	laws   []*term.Law
	limit  Effort
	group  []*term.Law  // the laws that are induction hypotheses
	vars   []*term.Term // of the law being proved

	share    func(*term.Term) *term.Term
	formulas []*term.Term // the given one, then that of each citation
	cited    []term.Citation
	switches []*term.Term // one for each citation, to tell which were needed
	stated   map[*term.Term]bool
	unfolded term.Binding        // the body for each call
	split    map[*term.Term]bool // the terms whose cases an unfolding tells apart
	// The depth of a term is the length of the chain of instances that brought it in.
	depth map[*term.Term]int
	// The unknowns fix the values of all other terms. The solver knows each by a variable, since Z3 gives
	// no value to a field of another constructor.
	unknowns []*term.Term
	named    term.Binding
}

// A candidate is a citation with its formula.
type candidate struct {
	term.Citation
	formula *term.Term
	depth   int
	call    *term.Term // that it unfolds
	splits  *term.Term // if that is a new case split
}

func (s *search) refute(formula *term.Term) (smt.Result, []term.Citation) {
	s.share, s.named, s.unfolded = term.Share(), term.Binding{}, term.Binding{}
	s.stated, s.split, s.depth = map[*term.Term]bool{}, map[*term.Term]bool{}, map[*term.Term]int{}
	s.solver.Push()
	defer s.solver.Pop()
	formula = s.share(formula)
	s.state(formula, 0, term.True)
	for _, call := range term.Collect((*term.Term).IsCall, formula) {
		if s.group == nil || len(s.vars) > 0 && subject(call) == s.vars[0] {
			s.add(unfolding(call, subject(call), 1))
		}
	}
	for {
		if result := s.solver.Check(s.switches...); result != smt.Sat {
			return result, s.needed(result)
		}
		m := s.model()
		if m == nil || len(s.cited) >= s.limit.Instances {
			return smt.Unknown, s.cited
		}
		if s.group == nil && !slices.ContainsFunc(m.calls, func(call *term.Term) bool { return s.unfolded[call] == nil }) {
			return smt.Sat, s.cited
		}
		next := s.against(m)
		if len(next) == 0 {
			return smt.Unknown, s.cited
		}
		for _, c := range next {
			s.add(c)
		}
	}
}

func (s *search) model() *model {
	env := s.solver.Values(term.Map(func(t *term.Term) *term.Term { return s.named[t] }, s.unknowns)...)
	if env == nil {
		return nil
	}
	return newModel(s.unknowns, term.Map(func(t *term.Term) *term.Term { return env.Literal(s.named[t]) }, s.unknowns), s.formulas)
}

// subject returns the argument that a call takes apart first.
func subject(call *term.Term) *term.Term { return append(slices.Clip(call.Args), call)[0] }

func unfolding(call, splits *term.Term, depth int) candidate {
	return candidate{Citation: term.Citation{Func: call.Func, At: call.Args}, depth: depth, call: call, splits: splits}
}

// head returns what t computes to in m: a construction, a constant, or the term on which that is stuck.
func (s *search) head(m *model, t *term.Term) *term.Term {
	switch {
	case t.Op == term.OpIte && m.value(t.Args[0]) == term.True:
		return s.head(m, t.Args[1])
	case t.Op == term.OpIte:
		return s.head(m, t.Args[2])
	case s.unfolded[t] != nil:
		return s.head(m, s.unfolded[t])
	case t.Op == term.OpField:
		if whole := s.head(m, t.Args[0]); whole.Op == term.OpConstruct && whole.Index == t.Index {
			return s.head(m, whole.Args[t.Field])
		} else if whole != t.Args[0] {
			return s.share(t.With(whole))
		}
	}
	return t
}

// against returns the instances of laws that m breaks, and the unfoldings that need no new case split.
// If there are none, it returns the shallowest of the other unfoldings and of the instances that m says nothing about.
func (s *search) against(m *model) []candidate {
	sure, open := s.instances(m)
	for _, call := range m.calls {
		if s.unfolded[call] != nil {
			continue
		}
		if head := s.head(m, subject(call)); head.Op == term.OpConstruct || head.IsConst() || s.split[head] {
			sure = append(sure, unfolding(call, nil, s.depth[call]))
		} else if s.depth[call] < s.limit.Depth {
			open = append(open, unfolding(call, head, s.depth[call]+1))
		}
	}
	if len(sure) > 0 || len(open) == 0 {
		return sure
	}
	first := slices.MinFunc(open, byDepth) // an instance, if one is as shallow as the splits
	return slices.DeleteFunc(open, func(c candidate) bool { return c.depth > first.depth || (c.Law == nil) != (first.Law == nil) })
}

func byDepth(a, b candidate) int { return a.depth - b.depth }

// instances returns new ones of the laws: those that are false in m, and those that it does not decide.
func (s *search) instances(m *model) (broken, open []candidate) {
	seen := map[*term.Term]bool{}
	for _, law := range s.laws {
		for _, found := range m.instances(law, s.vars, s.depth) {
			c := candidate{Citation: term.Citation{Law: law, At: found.at}, depth: found.depth + 1}
			applies := term.True
			if slices.Contains(s.group, law) {
				applies = term.Descends(c.At, s.vars)
			}
			if c.depth > s.limit.Depth || m.value(applies) == term.False {
				continue
			}
			if c.formula = s.share(term.Implies(applies, c.Formula())); s.stated[c.formula] || seen[c.formula] {
				continue
			}
			if seen[c.formula] = true; m.value(c.formula) == term.False {
				broken = append(broken, c)
			} else if m.value(c.formula) != term.True {
				open = append(open, c)
			}
		}
	}
	slices.SortStableFunc(broken, byDepth)
	slices.SortStableFunc(open, byDepth)
	return broken[:min(len(broken), maxPerRound)], open[:min(len(open), maxPerRound)]
}

func (s *search) add(c candidate) {
	if c.call != nil {
		s.unfolded[c.call], s.split[c.splits], c.formula = s.share(c.call.Instance()), true, s.share(c.Formula())
	}
	if !s.stated[c.formula] {
		on := term.NewVar("on", term.Bool)
		s.stated[c.formula], s.cited, s.switches = true, append(s.cited, c.Citation), append(s.switches, on)
		s.state(c.formula, c.depth, on)
	}
}

// state tells the solver that formula holds if on does, and records its new terms.
func (s *search) state(formula *term.Term, depth int, on *term.Term) {
	var all []*term.Term
	term.Walk(func(t *term.Term) {
		if s.named[t] != nil {
			return
		}
		if s.depth[t], s.named[t] = depth, t; len(t.Args) > 0 {
			s.named[t] = t.With(term.Map(func(a *term.Term) *term.Term { return s.named[a] }, t.Args)...)
		}
		if t.Op == term.OpField || t.IsCall() {
			v := term.NewVar("unknown", t.Sort)
			all, s.named[t] = append(all, term.Eq(v, s.named[t])), v
		}
		if s.named[t].Op == term.OpVar {
			s.unknowns = append(s.unknowns, t)
		}
	}, formula)
	s.formulas = append(s.formulas, formula)
	s.solver.Assert(append(all, term.Implies(on, s.named[formula]))...)
}

// needed returns the citations in the core of the last check, or all if it has none.
func (s *search) needed(result smt.Result) (cited []term.Citation) {
	if result != smt.Unsat || s.switches == nil {
		return s.cited
	}
	for _, on := range s.solver.Core() {
		cited = append(cited, s.cited[slices.Index(s.switches, on)])
	}
	return cited
}
