package syntax

import (
	"slices"
	"strconv"

	"bicorn/frontend/internal/c/cpp"
)

// passNotes obeys the pragmas before the token in hand, and warns of the ACSL comments that no statement has taken.
func (p *parser) passNotes() {
	for len(p.notes) > 0 && p.notes[0].Before <= p.index {
		note := &p.notes[0]
		if p.notes = p.notes[1:]; note.Pragma {
			p.pragma(note)
		} else {
			p.ignore(note, "only an assert where a statement may stand is checked")
		}
	}
}

// pragma follows #pragma pack and weak. It refuses those that give a second name, start threads or change the meaning of C.
func (p *parser) pragma(note *cpp.Note) {
	has := func(word string) bool {
		return slices.ContainsFunc(note.Tokens, func(t cpp.Token) bool { return t.Text == word })
	}
	var family string
	switch first := note.Tokens[0].Text; {
	case first == "pack":
		p.setPack(note.Tokens[1:])
	case first == "weak" && has("=") || first == "redefine_extname":
		family = "aliases"
	case first == "weak" && len(note.Tokens) > 1:
		p.weak = append(p.weak, note.Tokens[1].Text)
	case first == "GCC" && has("optimize"):
		for i := range note.Tokens {
			refuseDialect(&note.Tokens[i])
		}
	case first == "omp" && (has("parallel") || has("teams") || has("target")):
		family = "OpenMP threads"
	case first == "scalar_storage_order" && has("big"):
		family = "orders of bytes"
	}
	if family != "" {
		rejectf(&note.Tokens[0], "%s by #pragma are not supported", family)
	}
}

// A packing is an entry in the stack of #pragma pack.
type packing struct {
	name string
	pack int64
}

// setPack reads (), (N), (push, NAME, N) or (pop, NAME), where NAME and N may be missing. Like gcc it ignores any other form.
func (p *parser) setPack(words []cpp.Token) {
	var action, name string
	pack := int64(-1)
	for _, t := range words {
		switch {
		case t.Kind == cpp.Number:
			const most = 16
			if pack, _ = strconv.ParseInt(t.Text, 0, 64); pack&(pack-1) != 0 || pack > most {
				return
			}
		case t.Kind == cpp.Identifier && action == "":
			action = t.Text
		case t.Kind == cpp.Identifier:
			name = t.Text
		}
	}
	switch action {
	case "":
		p.pack = max(pack, 0)
	case "push":
		if p.packs = append(p.packs, packing{name, p.pack}); pack >= 0 {
			p.pack = pack
		}
	case "pop":
		top := len(p.packs) - 1
		for i, saved := range p.packs {
			if name != "" && saved.name == name {
				top = i
			}
		}
		if top >= 0 {
			p.pack, p.packs = p.packs[top].pack, p.packs[:top]
		}
	}
}
