package floats

import (
	"slices"

	"bicorn/absint/internal/domain"
	"bicorn/frontend/cfg"
	"bicorn/logic/box"
	"bicorn/logic/ieee"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// maxConstants bounds the constants of a program that widening tries, since each may cost a round of a loop.
const maxConstants = 16

// A survey says which variables hold floats, and where their bounds may come to rest.
type survey struct {
	setting   *domain.Setting
	formats   map[*term.Term]ieee.Format
	constants []ieee.Number             // that something is compared with
	stops     map[ieee.Format][]num.Int // ascending ranks
	floating  map[*term.Term]bool
}

// newSurvey takes a variable for a float if it has that type, if the program reads or writes it as one, or copies it to or from one.
func newSurvey(setting *domain.Setting) *survey {
	s := &survey{setting: setting, formats: map[*term.Term]ieee.Format{}, stops: map[ieee.Format][]num.Int{}, floating: map[*term.Term]bool{}}
	if setting.Program == nil {
		return s
	}
	copies := map[*term.Term][]*term.Term{}
	link := func(v, value *term.Term) {
		for _, a := range value.Alternatives() {
			copies[v], copies[a] = append(copies[v], a), append(copies[a], v)
		}
	}
	var terms []*term.Term
	for _, n := range setting.Program.Nodes {
		terms = append(terms, n.Terms()...)
		for _, e := range n.Out {
			for i, arg := range e.Args {
				link(e.Callee.Params[i].Term, arg)
			}
			if e.Kind == cfg.Call && e.Var != nil {
				link(e.Var.Term, e.Callee.Result.Term)
			} else if e.Var != nil && e.Expr != nil {
				link(e.Var.Term, e.Expr)
			}
		}
	}
	for _, v := range setting.Program.Vars {
		if v.Type != nil && v.Type.Cell.Kind == cfg.Floating {
			s.spread([]*term.Term{v.Term}, v.Type.Cell.Format(), copies)
		}
	}
	term.Walk(func(t *term.Term) {
		switch {
		case box.Gives(t) != ieee.Format{}:
			s.spread([]*term.Term{t}, box.Gives(t), copies)
		case t.Op == term.OpFloatOfBits && t.Args[0].Op == term.OpIntToBV:
			s.spread(t.Args[0].Args[0].Alternatives(), t.Sort.Format(), copies)
		case t.Op == term.OpFloatLe || t.Op == term.OpFloatLt:
			s.note(t.Args)
		}
	}, terms...)
	return s
}

func (s *survey) spread(work []*term.Term, f ieee.Format, copies map[*term.Term][]*term.Term) {
	for ; len(work) > 0; work = work[1:] {
		if _, ok := s.formats[work[0]]; !ok {
			s.formats[work[0]], work = f, append(work, copies[work[0]]...)
		}
	}
}

func (s *survey) note(operands []*term.Term) {
	for _, t := range operands {
		x := ieee.Number{Format: t.Sort.Format(), Bits: t.Val}.WithSign(false)
		if t.IsConst() && !x.IsNaN() && len(s.constants) < maxConstants && !slices.ContainsFunc(s.constants, func(y ieee.Number) bool { return x.Bits.Eq(y.Bits) }) {
			s.constants = append(s.constants, x)
		}
	}
}

// format returns that of the float which v holds, or the zero Format.
func (s *survey) format(v *term.Term) ieee.Format {
	if f, ok := s.formats[v]; ok || s.setting.Original == nil {
		return f
	}
	return s.formats[s.setting.Original(v)]
}

// concerns reports whether t computes with floats.
func (s *survey) concerns(t *term.Term) bool {
	if len(s.formats) == 0 || len(t.Args) == 0 {
		return false
	}
	does, ok := s.floating[t]
	if !ok {
		does = t.IsConversion() || slices.ContainsFunc(t.Args, s.concerns)
		s.floating[t] = does
	}
	return does
}

// stop returns the least bound to try for v that is not below rank: a constant of the program, 0, 1, 2, 4, 16, 256 and so on, or infinity.
func (s *survey) stop(v *term.Term, rank num.Int) num.Int {
	f := s.format(v)
	if s.stops[f] == nil {
		top := f.Infinity(false).Rank()
		stops := []num.Int{{}, ieee.Up.OfInt(num.Of(1), f).Rank(), top.Sub(num.Of(1)), top}
		for bits := uint(1); bits <= 64; bits *= 2 {
			stops = append(stops, ieee.Up.OfInt(num.Pow2(bits), f).Rank())
		}
		for _, x := range s.constants {
			stops = append(stops, ieee.TowardZero.Convert(x, f).Rank())
		}
		for _, stop := range stops {
			stops = append(stops, stop.Neg())
		}
		s.stops[f] = num.Ascending(stops)
	}
	i, _ := slices.BinarySearchFunc(s.stops[f], rank, num.Int.Cmp)
	return s.stops[f][i]
}
