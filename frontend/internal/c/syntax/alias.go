package syntax

import (
	"cmp"
	"strings"

	"bicorn/frontend/internal/c/cpp"
)

// A renaming gives a function the code of some symbol, by an asm label or by the alias attribute.
type renaming struct {
	f       *Func // nil if the attribute stands elsewhere
	at      *cpp.Token
	symbol  string
	defines bool // it is the attribute, which gives other units a second name too
}

func (r *renaming) name(f *Func) {
	if r.f != nil {
		rejectf(r.at, "one alias attribute for several names is not supported")
	}
	r.f = f
}

// rename notes the function that r leads to, if the unit defines it.
func (p *parser) rename(r *renaming) {
	symbol := strings.TrimSuffix(r.symbol, "\x00")
	var same *Func
	if other := p.linked[symbol]; other != nil && other.f != nil && other.f.Body != nil {
		same = other.f
	}
	switch {
	case r.f == nil:
		rejectf(r.at, "the alias attribute is supported on functions only")
	case symbol == r.f.Name && !r.defines:
	case r.f.Body != nil || r.f.Standard && r.defines || r.f.same != nil && r.f.same != same:
		rejectf(r.at, "assembler names are not supported: %s", r.f.Name)
	case same == nil && !r.defines: // the headers of the C library rename functions that are defined elsewhere, which does no harm
	case !r.defines && same.inline && strings.HasPrefix(r.f.Name, "__"): // as with _FORTIFY_SOURCE
		r.f.Alias = true
	case same == nil || same.weak || same.inline && !same.Internal || !p.Compatible(r.f.C, same.C):
		rejectf(r.at, "%s can be a second name only for a function of its type that this file defines, and that is not weak or inline", r.f.Name)
	default:
		r.f.same, r.f.Internal = same, r.f.Internal || !r.defines
	}
}

// dropAliases has each use of a second name refer to the function itself.
func dropAliases(units []*Unit) {
	funcs := map[*Func]*Func{}
	for _, unit := range units {
		for _, f := range unit.Funcs {
			if f.same != nil {
				funcs[f], f.same.Contract = f.same, cmp.Or(f.same.Contract, f.Contract)
			}
		}
	}
	for i := 0; i < len(units) && len(funcs) > 0; i++ {
		units[i].redirect(funcs, nil)
	}
}
