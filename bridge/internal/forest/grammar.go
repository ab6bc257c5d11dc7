package forest

import (
	"encoding/binary"
	"fmt"
	"slices"

	"bicorn/logic/num"
)

// MaxRules is the size past which a grammar is taken to diverge.
const MaxRules = 600

// A Rule derives a tree of a class: a block, and a tree for each of its children.
type Rule struct {
	Block
	id    int
	class *Class
}

// A Class is a nonterminal. It follows from a rule's block and the classes of its children, and holds of each tree that it derives.
type Class struct {
	// Tag tells apart trees that agree in all else. Any tag is sound.
	Tag      int
	Mentions []Mention // by root

	id     int
	climbs bool // the first block points to its parent
}

// A Mention says that a tree points to a root.
type Mention struct {
	Root int
	Many bool // more than once

	isHeir     bool
	climbsBack bool // from the heir, each block up to the first points to its parent
}

func (c *Class) holdsHeir(root int) bool {
	return slices.ContainsFunc(c.Mentions, func(m Mention) bool { return m.Root == root && m.isHeir })
}

// A Grammar is a set of rules. It never changes.
type Grammar []*Rule

// Union returns the rules of both grammars.
func (g Grammar) Union(more Grammar) Grammar {
	both := slices.Concat(g, more)
	slices.SortFunc(both, func(a, b *Rule) int { return a.id - b.id })
	return slices.Compact(both)
}

// from returns the rules that the trees of a class use.
func (g Grammar) from(top *Class) (used Grammar) {
	for classes, i := []*Class{top}, 0; i < len(classes); i++ {
		for _, r := range g {
			if r.class != classes[i] {
				continue
			}
			used = append(used, r)
			for _, f := range r.Fields {
				if f.Link == ToChild && !slices.Contains(classes, f.Child) {
					classes = append(classes, f.Child)
				}
			}
		}
	}
	return used
}

// AppendKey appends a text that only an equal field has.
func (f Field) AppendKey(key []byte) []byte {
	for _, flag := range [...]bool{f.Unset, f.Value.Nonzero, f.Value.HasLo, f.Value.HasHi} {
		key = append(key, byte(num.OfBool(flag).Sign()))
	}
	if f.Link == ToChild {
		f.Root = f.Child.id
	}
	for _, n := range [...]num.Int{num.Of(f.At), num.Of(f.Bits), num.Of(int64(f.Root)), f.Value.Lo, f.Value.Hi} {
		if small, ok := n.Int64(); ok {
			key = binary.AppendVarint(append(key, 0), small)
		} else {
			key = fmt.Append(key, " ", n, " ")
		}
	}
	return append(key, byte(f.Kind), byte(f.Link))
}

// AppendKey appends a text that only an equal block has.
func (b Block) AppendKey(key []byte) []byte {
	key = Field{At: int64(b.Rest), Bits: int64(len(b.Fields)), Root: b.Site.ID, Value: b.Size}.AppendKey(key)
	for _, f := range b.Fields {
		key = f.AppendKey(key)
	}
	return key
}

// An alphabet makes each rule and class once, so that they can be compared as pointers.
type alphabet struct {
	tag     func(Block) int
	rules   map[string]*Rule
	classes map[string]*Class
}

func (a *alphabet) rule(b Block, place int) *Rule {
	key := string(b.AppendKey(binary.AppendVarint(nil, int64(place))))
	if a.rules[key] == nil {
		b.Fields = slices.Clone(b.Fields)
		a.rules[key] = &Rule{b, len(a.rules), a.classOf(b, place)}
	}
	return a.rules[key]
}

func (a *alphabet) classOf(b Block, place int) *Class {
	c := &Class{Tag: a.tag(b), id: len(a.classes), climbs: slices.ContainsFunc(b.Fields, func(f Field) bool { return f.Link == ToParent })}
	var all []Mention
	for _, f := range b.Fields {
		switch f.Link {
		case ToRoot, ToHeir:
			all = append(all, Mention{Root: f.Root, isHeir: f.Link == ToHeir, climbsBack: f.Link == ToHeir})
		case ToChild:
			all = append(all, f.Child.Mentions...)
		default:
		}
	}
	slices.SortStableFunc(all, func(a, b Mention) int { return a.Root - b.Root })
	for _, m := range all {
		m.climbsBack = m.climbsBack && c.climbs
		if last := len(c.Mentions) - 1; last >= 0 && c.Mentions[last].Root == m.Root {
			c.Mentions[last] = Mention{m.Root, true, m.isHeir || c.Mentions[last].isHeir, m.climbsBack || c.Mentions[last].climbsBack}
		} else {
			c.Mentions = append(c.Mentions, m)
		}
	}
	key := fmt.Sprint(place, c.Tag, c.climbs, c.Mentions)
	if a.classes[key] == nil {
		a.classes[key] = c
	}
	return a.classes[key]
}

// A Builder collects the rules of a new grammar.
type Builder struct {
	Rules Grammar
	// Place keeps the classes of the rules that are added apart from those of other places.
	Place int
	*alphabet
}

// Add adds the rule for a block, and returns its class.
func (w *Builder) Add(b Block) *Class {
	r := w.rule(b, w.Place)
	if !slices.Contains(w.Rules, r) {
		w.Rules = append(w.Rules, r)
	}
	return r.class
}

// Rewrite derives the trees of t again, and returns their classes. For each field, replace returns what else may stand in
// its place, and whether the field itself still may.
func (w *Builder) Rewrite(t Tree, replace func(Field) (others []Field, stays bool)) ([]*Class, error) {
	rules, image := t.rules.from(t.Class), map[*Class][]*Class{}
	slices.Reverse(rules) // the leaves first, which saves rounds
	for grown := true; grown; {
		grown = false
		for _, r := range rules {
			options := make([][]Field, len(r.Fields))
			for i, f := range r.Fields {
				others, stays := replace(f)
				if options[i] = others; stays && f.Link != ToChild {
					options[i] = append(options[i], f)
				} else if stays {
					for _, f.Child = range image[f.Child] {
						options[i] = append(options[i], f)
					}
				}
			}
			if !product(make([]Field, 0, len(options)), options, func(fields []Field) bool {
				if c := w.Add(Block{r.Site, r.Size, r.Rest, fields}); !slices.Contains(image[r.class], c) {
					image[r.class], grown = append(image[r.class], c), true
				}
				return len(w.Rules) <= MaxRules
			}) {
				return nil, ErrOpen
			}
		}
	}
	return image[t.Class], nil
}

// product reports whether visit accepts each way to go on from chosen with one option for each further field.
func product(chosen []Field, options [][]Field, visit func([]Field) bool) bool {
	if len(options) == 0 {
		return visit(chosen)
	}
	return !slices.ContainsFunc(options[0], func(f Field) bool { return !product(append(chosen, f), options[1:], visit) })
}
