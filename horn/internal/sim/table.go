package sim

import (
	"slices"

	"bicorn/logic/num"
)

// A pattern gives values for some arguments of a predicate.
type pattern struct {
	mask   string // 1 for each argument with a value
	values []num.Int
}

func (p pattern) hash(args []num.Int) uint64 {
	var h uint64
	for i, v := range args {
		if p.mask == "" || p.mask[i] == 1 {
			h = (h ^ h>>29 + v.Hash()) * 0x9e3779b97f4a7c15
		}
	}
	return h
}

// A table holds the facts of one predicate, with an index for each mask that has been asked for.
type table struct {
	facts   []*Fact
	indexes map[string]*index
}

type index struct {
	buckets map[uint64][]*Fact
	size    int // how many of the facts it covers
}

// find returns, oldest first, the facts that match p and perhaps some others. The empty mask stands for all arguments.
func (t *table) find(p pattern) []*Fact {
	in := t.indexes[p.mask]
	if in == nil {
		in = &index{buckets: map[uint64][]*Fact{}}
		t.indexes[p.mask] = in
	}
	for _, f := range t.facts[in.size:] {
		h := p.hash(f.Args)
		in.buckets[h] = append(in.buckets[h], f)
	}
	in.size = len(t.facts)
	return in.buckets[p.hash(p.values)]
}

// lookup returns the fact with these arguments, or nil.
func (t *table) lookup(args []num.Int) *Fact {
	for _, f := range t.find(pattern{values: args}) {
		if slices.EqualFunc(f.Args, args, num.Int.Eq) {
			return f
		}
	}
	return nil
}
