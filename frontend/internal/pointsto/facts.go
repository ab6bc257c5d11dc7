// Package pointsto says where the pointers of a graph may lead, in the manner of Andersen's analysis, with a
// congruence for the offset into each site. Its facts ignore the order of statements and the calling context.
//
// The search for them is not trusted. They come with claims, which a solver checks and a certificate repeats.
package pointsto

import (
	"maps"
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// Targets is a set of pointers: the offsets that go with the objects of each site, by Site.ID.
type Targets map[int]Offsets

// Null stands in Targets for object 0.
const Null = -1

// Sites returns the IDs of the sites, in order and without Null.
func (t Targets) Sites() []int {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(t)), func(id int) bool { return id == Null })
}

func (t Targets) add(site int, at Offsets) (grew bool) {
	joined := t[site].Join(at)
	if grew = joined != t[site]; grew {
		t[site] = joined
	}
	return grew
}

func (t Targets) addAll(more Targets) (grew bool) {
	for site, at := range more {
		grew = t.add(site, at) || grew
	}
	return grew
}

// contains returns the condition that a pointer is one of t. Its site counts from 1, so that Null is 0.
func (t Targets) contains(site, offset *term.Term) *term.Term {
	var cases []*term.Term
	for _, id := range slices.Sorted(maps.Keys(t)) {
		cases = append(cases, term.And(term.Eq(site, term.Num(int64(id+1))), t[id].contains(offset)))
	}
	return term.Or(cases...)
}

// Facts is what may be the case in the runs of a program. What they say of a variable holds wherever it is live.
type Facts struct {
	Program *cfg.Program
	// Pointers has, by the ID of a variable that IsObject, the pointers of which it is a half.
	Pointers []Targets
	Values   []Offsets // by the ID of any other variable
	Sites    []Site    // by Site.ID

	offsetOf map[*cfg.Var]*cfg.Var // the other half of an object variable; nil if it has none, or several
}

// A Site is what may happen to the objects of one.
type Site struct {
	Sizes Offsets
	// Holds has the pointers of which some byte may lie in them, by where the first byte would lie.
	Holds map[Offsets]Targets
	// Seams has the places at which a write may have started or ended. Bytes of a pointer with no seam among them belong together.
	Seams map[Offsets]bool
	// Exposed says that an integer may convert to a pointer into them.
	Exposed bool
	// Changes says that an edge writes to them, Unsets that one may leave bytes uninitialised, and Ends that one ends them.
	Changes, Unsets, Ends bool
}

// nothing returns the facts that allow no run.
func nothing(p *cfg.Program) *Facts {
	f := &Facts{Program: p, Values: make([]Offsets, len(p.Vars)), Pointers: make([]Targets, len(p.Vars)), offsetOf: map[*cfg.Var]*cfg.Var{}}
	for range p.Sites {
		f.Sites = append(f.Sites, Site{Holds: map[Offsets]Targets{}, Seams: map[Offsets]bool{}})
	}
	for _, v := range p.Vars {
		if v.IsObject {
			f.Pointers[v.ID] = Targets{}
		}
		if _, taken := f.offsetOf[v.Object]; taken || v.Object != nil && v.Object.Proc != v.Proc {
			f.offsetOf[v.Object] = nil
		} else if v.Object != nil {
			f.offsetOf[v.Object] = v
		}
	}
	return f
}

func (f *Facts) word() int64 { return int64(f.Program.PointerBits / 8) }

// Span returns the bytes from at on of an operation of some length.
func (f *Facts) Span(at Offsets, length *term.Term) Span {
	if n := f.Value(length); n.IsConst() || !n.Some {
		return Span{at, n.Base}
	}
	return Span{at, Endless}
}

// Touched returns the places that m works on. A Scramble also follows pointers, and integers that are addresses.
func (f *Facts) Touched(m *cfg.Mem) Targets {
	if m.At.Object == nil {
		return nil
	}
	at := f.Targets(m.At)
	if m.Op == cfg.Scramble {
		at.addAll(f.Located())
		f.Reach(at)
	}
	return at
}

// Value returns the values of an integer term, which are any if that is nil.
func (f *Facts) Value(t *term.Term) Offsets { return f.value(t, nil, Offsets{}, maxDepth) }

// maxDepth bounds the part of a term that is looked at, since a term is a DAG.
const maxDepth = 12

// value is Value where the variable own, if not nil, lies in given.
func (f *Facts) value(t *term.Term, own *cfg.Var, given Offsets, depth int) Offsets {
	arg := func(i int) Offsets { return f.value(t.Args[i], own, given, depth-1) }
	switch {
	case t == nil:
	case t.IsConst():
		return congruent(t.Val, num.Int{})
	case own != nil && t == own.Term:
		return given
	case t.Op == term.OpVar && f.Pointers[t.Index] == nil:
		return f.Values[t.Index]
	case depth == 0:
	case t.Op == term.OpIte:
		return arg(1).Join(arg(2))
	case t.Op == term.OpMul && len(t.Args) == 2:
		if !t.Args[0].IsConst() {
			own = nil // the claims take a product from the values of its factors
		}
		return arg(0).Mul(arg(1))
	case t.Op == term.OpMod && t.Args[1].IsConst() && !t.Args[1].Is(0):
		a, m := arg(0), t.Args[1].Val
		if a.IsConst() {
			return congruent(num.Of(a.Base).Mod(m), num.Int{})
		}
		return a.Add(congruent(num.Int{}, m))
	case t.Op == term.OpAdd:
		sum := arg(0)
		for i := 1; i < len(t.Args); i++ {
			sum = sum.Add(arg(i))
		}
		return sum
	}
	return Any
}

// Targets returns where a pointer may lead. It may lack its Offset.
func (f *Facts) Targets(p cfg.Pointer) Targets {
	found, o := Targets{}, p.Object
	add := func(site int, own *cfg.Var, given Offsets) { found.add(site, f.value(p.Offset, own, given, maxDepth)) }
	switch number, small := o.Val.Int64(); {
	case o.Is(0):
		add(Null, nil, Offsets{})
	case o.IsConst() && small && 0 < number && number <= int64(len(f.Program.Objects)):
		add(f.Program.Objects[number-1].ID, nil, Offsets{})
	case o.Op == term.OpVar && f.Pointers[o.Index] != nil:
		for site, at := range f.Pointers[o.Index] {
			add(site, f.OffsetOf(o), at)
		}
	case o.Op == term.OpIte:
		for arm := 1; arm <= 2; arm++ {
			offset := p.Offset
			if offset != nil && offset.Op == term.OpIte && term.Equal(offset.Args[0], o.Args[0]) {
				offset = offset.Args[arm]
			}
			found.addAll(f.Targets(cfg.Pointer{Object: o.Args[arm], Offset: offset}))
		}
	default:
		panic("the number of an object is computed: " + o.String())
	}
	return found
}

// OffsetOf returns the variable that forms a pointer with the term of an object, or nil.
func (f *Facts) OffsetOf(object *term.Term) *cfg.Var {
	if object.Op != term.OpVar {
		return nil
	}
	return f.offsetOf[f.Program.VarOf(object)]
}

// Reach adds to a set of sites those to which pointers lead from them, and returns it.
func (f *Facts) Reach(sites Targets) Targets {
	for work := sites.Sites(); len(work) > 0; work = work[1:] {
		for _, held := range f.Sites[work[0]].Holds {
			for site := range held {
				if sites.add(site, Any) && site != Null {
					work = append(work, site)
				}
			}
		}
	}
	return sites
}

// Located returns the pointers that integers may convert to.
func (f *Facts) Located() Targets {
	found := Targets{Null: Any}
	for id, s := range f.Sites {
		if s.Exposed {
			found[id] = Any
		}
	}
	return found
}
