package explore

import (
	"cmp"
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/kernel/symex"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// A class is a variable, or one member in all elements of the objects of a site.
type class struct {
	variable *cfg.Var
	site     *cfg.Site
	member   int64
}

func (c class) compare(d class) int {
	id := func(c class) int {
		if c.site != nil {
			return -1 - c.site.ID
		}
		return c.variable.ID
	}
	return cmp.Or(id(c)-id(d), cmp.Compare(c.member, d.member))
}

// classOf returns that of a byte of an object. Text has none, since what a branch has found there seldom matters for long.
func classOf(site *cfg.Site, at int64) class {
	member, isElement := int64(0), true
	for t := site.Type; t != nil; {
		if t.Size > 0 {
			at %= t.Size
		}
		i, _ := slices.BinarySearchFunc(t.Fields, at+1, func(f cfg.Field, at int64) int { return cmp.Compare(f.Offset, at) })
		switch {
		case t.Elem != nil:
			t, isElement = t.Elem, true
		case i > 0:
			f := t.Fields[i-1]
			t, member, at, isElement = f.Type, member+f.Offset, at-f.Offset, false
		case isElement && t.Size == 1:
			return class{}
		default:
			return class{site: site, member: member}
		}
	}
	return class{site: site}
}

// A weight says how much is lost if states that differ in a class are joined.
type weight uint8

const (
	unread  weight = iota // memory that no run has read so far
	data                  // flows into no branch and no address
	branch                // flows into a branch
	address               // flows into an address or a length
	cursor                // is an address, and a local of the procedure at hand
)

// relevance has the weight of each variable by backward slices, and that of memory by the variables that it has been loaded into.
type relevance struct {
	variables []weight // by Var.ID
	isTested  []bool   // likewise: it flows into a branch or an address, and not by way of memory
	members   map[class]weight
	owners    map[*cfg.Site]*cfg.Proc // of the variables that lie in memory
	compared  map[*cfg.Proc][]num.Int // what its branches compare numbers wider than a character with, and the neighbours of that
	sites     []weight                // by Site.ID: the most of any member
}

func newRelevance(p *cfg.Program) *relevance {
	r := &relevance{variables: slices.Repeat([]weight{data}, len(p.Vars)), members: map[class]weight{}, compared: map[*cfg.Proc][]num.Int{}, owners: map[*cfg.Site]*cfg.Proc{}, sites: make([]weight, len(p.Sites))}
	sources := map[*cfg.Var][]*term.Term{}
	var raise func(w weight, terms ...*term.Term)
	raise = func(w weight, terms ...*term.Term) {
		for _, t := range term.Vars(terms...) {
			if v := p.VarOf(t); r.variables[v.ID] < w {
				r.variables[v.ID] = w
				raise(w, sources[v]...)
			}
		}
	}
	for _, site := range p.Objects {
		if site.Storage == cfg.Stack {
			r.owners[site] = p.Main
		}
	}
	isCharacter := map[*term.Term]bool{}
	var addresses, conditions, stored []*term.Term
	for _, n := range p.Nodes {
		for _, e := range n.Out {
			switch {
			case e.Kind == cfg.Assume && len(n.Out) > 1:
				conditions = append(conditions, e.Expr)
				if !slices.ContainsFunc(term.Vars(e.Expr), func(v *term.Term) bool { return isCharacter[v] }) {
					for _, c := range term.Collect((*term.Term).IsConst, e.Expr) {
						r.compared[n.Proc] = append(r.compared[n.Proc], c.Val.Sub(num.Of(1)), c.Val, c.Val.Add(num.Of(1)))
					}
				}
			case e.Kind == cfg.Memory:
				addresses = append(addresses, e.Mem.At.Offset, e.Mem.Length)
				if e.Mem.Op == cfg.Load && e.Var != nil && e.Mem.Cell.Bits == 8 {
					isCharacter[e.Var.Term] = true
				}
				if e.Mem.Op == cfg.Allocate && e.Mem.Site.Named {
					r.owners[e.Mem.Site] = n.Proc
				}
				if e.Mem.Value.Object != nil {
					addresses = append(addresses, e.Mem.Value.Offset)
				} else if e.Mem.Value.Offset != nil {
					stored = append(stored, e.Mem.Value.Offset)
				}
			case e.Kind == cfg.Call:
				for i, param := range e.Callee.Params {
					sources[param] = append(sources[param], e.Args[i])
				}
				if e.Var != nil {
					sources[e.Var] = append(sources[e.Var], e.Callee.Result.Term)
				}
			case e.Var != nil && e.Expr != nil:
				sources[e.Var] = append(sources[e.Var], e.Expr)
			}
		}
	}
	for _, c := range p.Checks {
		if c.Kind == cfg.Assertion {
			conditions = append(conditions, c.Cond)
		}
	}
	raise(address, slices.DeleteFunc(addresses, func(t *term.Term) bool { return t == nil })...)
	raise(branch, conditions...)
	r.isTested = make([]bool, len(p.Vars))
	for id, w := range r.variables {
		r.isTested[id] = w > data
	}
	raise(branch, stored...)
	return r
}

// observe notes what the next step of s reads from memory.
func (r *relevance) observe(s *symex.State) {
	if len(s.Node.Out) != 1 || s.Node.Out[0].Kind != cfg.Memory {
		return
	}
	objectOf := func(p cfg.Pointer) *symex.Object {
		number, _ := s.Eval(p.Object).Val.Int64()
		return s.Objects[int(number)]
	}
	switch e := s.Node.Out[0]; e.Mem.Op {
	case cfg.Load:
		if o := objectOf(e.Mem.At); o != nil && e.Var != nil {
			at, _ := s.Bounds(s.Eval(e.Mem.At.Offset)).Lo.Int64()
			if c, w := classOf(o.Site, at), r.variables[e.Var.ID]; c.site != nil && r.members[c] < w {
				r.members[c], r.sites[o.Site.ID] = w, max(w, r.sites[o.Site.ID])
			}
		}
	default:
	}
}

// at returns the weight of a class while a procedure runs.
func (r *relevance) at(f *cfg.Proc, c class) weight {
	w, owner := r.members[c], r.owners[c.site]
	if c.site == nil {
		w, owner = r.variables[c.variable.ID], c.variable.Proc
	}
	if w == address && owner == f {
		return cursor
	}
	return w
}

func mix(a, b uint64) uint64 {
	h := (a*0x9e3779b97f4a7c15 + b + 1) * 0xbf58476d1ce4e5b9
	return h ^ h>>29
}

// pointOf returns a hash of the node of s and of the calls in progress.
func pointOf(s *symex.State) (hash uint64) {
	for f, n := range s.Activations {
		if hash = mix(hash, uint64(n.ID)); f.Call != nil {
			hash = mix(hash, uint64(f.Call.From.ID))
		}
	}
	return hash
}

// key returns a hash of all that keeps s apart from other states at its point.
func (r *relevance) key(s *symex.State, ignored map[class]bool) (key uint64) {
	shape := r.cells(s, ignored, func(_ class, hash uint64) { key += hash })
	return key + shape
}

// cells tells visit of each constant of s that matters, by a hash of its place and value. It returns a hash of what a join cannot blur.
func (r *relevance) cells(s *symex.State, ignored map[class]bool, visit func(class, uint64)) (shape uint64) {
	for v, value := range s.NonZero {
		switch hash := mix(uint64(v.ID), value.Hash()); {
		case value.Is(0):
		case v.IsObject:
			shape += hash
		case r.variables[v.ID] == data || ignored[class{variable: v}]:
		case value.IsConst():
			visit(class{variable: v}, hash)
		default:
			visit(class{variable: v}, mix(uint64(v.ID), 0))
		}
	}
	for number, o := range s.Objects {
		if shape += mix(mix(uint64(number), uint64(o.Site.ID)), uint64(o.Rest)); s.IsInitial(number) {
			continue
		}
		for _, p := range o.Pieces {
			place := mix(uint64(number), uint64(p.At))
			if p.Object != 0 {
				shape += mix(place, uint64(p.Object))
			}
			if p.Value == nil || !p.Value.IsConst() || r.sites[o.Site.ID] <= data {
				continue
			}
			if c := classOf(o.Site, p.At/8); r.members[c] > data && !ignored[c] {
				visit(c, mix(^place, p.Value.Hash()))
			}
		}
	}
	return shape
}
