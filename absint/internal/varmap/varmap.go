// Package varmap provides persistent maps from variables, as the big-endian Patricia trees of
// Okasaki and Gill, "Fast Mergeable Integer Maps" (1998). Maps that derive from each other share
// subtrees, so comparing them costs what differs.
package varmap

import (
	"math/bits"

	"bicorn/logic/term"
)

// A Map is immutable. Its zero value is empty. Variables are told apart by their Index.
type Map[V any] struct{ root *node[V] }

// An Entry binds one variable.
type Entry[V any] struct {
	Var   *term.Term
	Value V
}

// A node is a leaf, with bit 0, or a branch whose keys agree with key above bit.
type node[V any] struct {
	key, bit    uint32
	left, right *node[V]
	entry       *Entry[V]
}

func (n *node[V]) child(key uint32) *node[V] {
	if key&n.bit == 0 {
		return n.left
	}
	return n.right
}

// with returns the branch n with another child on the side of key.
func (n *node[V]) with(key uint32, child *node[V]) *node[V] {
	changed := *n
	if key&n.bit == 0 {
		changed.left = child
	} else {
		changed.right = child
	}
	return &changed
}

// Get returns the entry of v, or nil.
func (m Map[V]) Get(v *term.Term) *Entry[V] {
	n, key := m.root, uint32(v.Index)
	for n != nil && n.bit != 0 {
		n = n.child(key)
	}
	if n == nil || n.key != key {
		return nil
	}
	return n.entry
}

// Set returns m with the entry e, which must not change afterwards.
func (m Map[V]) Set(e *Entry[V]) Map[V] {
	return Map[V]{m.root.insert(&node[V]{key: uint32(e.Var.Index), entry: e})}
}

func (n *node[V]) insert(leaf *node[V]) *node[V] {
	if n == nil || n.bit == 0 && n.key == leaf.key {
		return leaf
	}
	differing := n.key ^ leaf.key
	if differing>>1 < n.bit {
		return n.with(leaf.key, n.child(leaf.key).insert(leaf))
	}
	branch := &node[V]{key: leaf.key, bit: 1 << (bits.Len32(differing) - 1), left: n, right: leaf}
	if leaf.key&branch.bit == 0 {
		branch.left, branch.right = leaf, n
	}
	return branch
}

// Delete returns m without v.
func (m Map[V]) Delete(v *term.Term) Map[V] {
	if m.Get(v) == nil {
		return m
	}
	return Map[V]{m.root.remove(uint32(v.Index))}
}

func (n *node[V]) remove(key uint32) *node[V] {
	if n.bit == 0 {
		return nil
	}
	if child := n.child(key).remove(key); child != nil {
		return n.with(key, child)
	}
	return n.child(^key)
}

// Unshared visits each entry of m that other does not share, along with other's entry for that
// variable, or nil. It stops as soon as visit returns false, and reports whether it ran to the end.
func (m Map[V]) Unshared(other Map[V], visit func(own, others *Entry[V]) bool) bool {
	return m.root == nil || m.root.unshared(other.root, visit)
}

func (n *node[V]) unshared(other *node[V], visit func(own, others *Entry[V]) bool) bool {
	for other != nil && other.bit > n.bit {
		other = other.child(n.key)
	}
	switch {
	case n == other:
		return true
	case n.bit == 0 && (other == nil || other.key != n.key):
		return visit(n.entry, nil)
	case n.bit == 0:
		return n.entry == other.entry || visit(n.entry, other.entry)
	case other != nil && other.bit == n.bit:
		return n.left.unshared(other.left, visit) && n.right.unshared(other.right, visit)
	}
	return n.left.unshared(other, visit) && n.right.unshared(other, visit)
}
