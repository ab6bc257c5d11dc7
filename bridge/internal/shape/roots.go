package shape

import (
	"math"
	"slices"

	"bicorn/kernel/symex"
)

// chooseRoots puts into trees the blocks to which exactly one pointer leads down, and numbers the others.
func (x *folding) chooseRoots() {
	pinned, owners := x.Pinned(), map[int]int{}
	x.objects = x.Reach(pinned)
	for _, number := range x.objects {
		if t := x.Trees[number]; t.Class != nil {
			for _, m := range t.Class.Mentions {
				if owners[m.Root]++; m.Many {
					owners[m.Root]++
				}
			}
		}
		for _, p := range x.Objects[number].Pieces {
			if !x.IsFolded(number) && p.Object != number && !x.isBack(number, p) {
				owners[p.Object]++
			}
		}
	}
	x.inner, x.parents, x.numbers = map[int]bool{}, map[int]int{}, map[int]int{}
	for _, number := range x.objects {
		switch {
		case x.IsFolded(number) || slices.Contains(pinned, number):
		case owners[number] == 1:
			x.inner[number] = true
		default:
			x.shared++
		}
	}
	for settled := false; !settled; {
		settled = x.chooseParents()
	}
	x.numberRoots()
}

// numberRoots lists the objects that have changed since the start, the live roots, and the dead objects that may yet be compared.
func (x *folding) numberRoots() {
	for object := 1; object <= len(x.Program.Objects); object++ {
		if x.numbers[object] = object; x.Objects[object] != x.start.Objects[object] {
			x.roots = append(x.roots, object)
		}
	}
	add := func(object int) {
		if object > 0 && x.numbers[object] == 0 {
			x.numbers[object], x.roots = len(x.numbers)+1, append(x.roots, object)
		}
	}
	for _, object := range x.objects {
		if !x.inner[object] && !x.IsFolded(object) {
			add(object)
		}
	}
	for v, value := range x.Variables {
		if x.compared[v] {
			add(symex.ObjectOf(v, value))
		}
	}
}

// chooseParents gives each root at most one hole. It reports false if for that it has made a root of a block.
func (x *folding) chooseParents() bool {
	clear(x.parents)
	for _, number := range x.objects {
		if x.inner[number] || x.IsFolded(number) {
			continue
		}
		x.parents[number] = x.HoleOf(number)
		for _, p := range x.Objects[number].Pieces {
			switch parent := x.parents[number]; {
			case !x.inner[p.Object] || parent == p.Object || !x.isBack(number, p):
			case parent == 0:
				x.parents[number] = p.Object
			default:
				delete(x.inner, p.Object)
				return false
			}
		}
	}
	return true
}

// isBack reports whether a pointer in an object answers one that leads down to that object. Of the pointers between two
// objects the one in the earliest field leads down, counted from where the other object points to.
func (x *folding) isBack(from int, p symex.Piece) bool {
	target := x.Objects[p.Object]
	if target == nil || x.IsFolded(p.Object) || p.Object == from {
		return false
	}
	i := slices.IndexFunc(target.Pieces, func(q symex.Piece) bool { return q.Object == from })
	if i < 0 {
		return false
	}
	own := x.Objects[from].Pieces
	answer, first := target.Pieces[i], own[slices.IndexFunc(own, func(q symex.Piece) bool { return q.Object == p.Object })]
	earliest := func(pieces []symex.Piece, to int, origin symex.Piece) int64 {
		least := int64(math.MaxInt64)
		offset, _ := origin.Value.Val.Int64()
		for _, q := range pieces {
			if at := q.At - 8*offset; q.Object == to && x.fineness.reversed {
				least = min(least, -at)
			} else if q.Object == to {
				least = min(least, at)
			}
		}
		return least
	}
	down := earliest(target.Pieces, from, first)
	return down <= earliest(own, p.Object, answer) && down < earliest([]symex.Piece{p}, p.Object, answer)
}
