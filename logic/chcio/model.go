package chcio

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"bicorn/internal/source"
	"bicorn/logic/chc"
	"bicorn/logic/smtlib"
	"bicorn/logic/term"
)

// An Output is what a solver printed. None of it has been checked.
type Output struct {
	Status chc.Status // "" if it printed none
	Model  chc.Model  // nil if it printed no definition
}

// ReadOutput reads a solver's status and its definitions of the predicates that have symbols.
// Definitions may stand bare, in parentheses or in (model ...), in any order and with helpers. All else is skipped.
func ReadOutput(f *source.File, symbols Symbols) (*Output, error) {
	items, err := smtlib.Parse(f)
	if err != nil {
		return nil, err
	}
	out, r := &Output{Status: status(items)}, symbols.Reader(f)
	var definitions []*smtlib.Sexp
	for _, e := range items {
		for _, d := range append([]*smtlib.Sexp{e}, e.List...) {
			if d.Head() != "define-fun" {
				continue
			}
			if len(d.List) != 5 {
				return nil, f.Syntaxf(d.Pos, "expected (define-fun name (parameters) sort term)")
			}
			if err := r.Define(d.List[1], d.List[2], d.List[3], d.List[4]); err != nil {
				return nil, err
			}
			definitions, out.Model = append(definitions, d), chc.Model{}
		}
	}
	for _, d := range definitions {
		p, ok := symbols.Preds[d.List[1].Text]
		if !ok {
			continue
		}
		if out.Model[p], err = definition(r, d, p); err != nil {
			return nil, err
		}
	}
	return out, nil
}

// status returns the first answer that starts a line, and so is not in the midst of a message. Without one, a time-out is unknown.
func status(items []*smtlib.Sexp) (otherwise chc.Status) {
	line := 0
	for _, e := range items {
		switch {
		case e.IsList() || e.Pos.Line == line:
			continue
		case e.Is("sat"), e.Is("unsat"), e.Is("unknown"):
			return chc.Status(e.Text)
		case e.Is("timeout"):
			otherwise = chc.Unknown
		}
		line = e.Pos.Line
	}
	return otherwise
}

func definition(r *smtlib.Reader, d *smtlib.Sexp, p *chc.Pred) (*term.Term, error) {
	f, _ := r.Lookup(d.List[1].Text)
	if !d.List[3].Is("Bool") || !slices.EqualFunc(f.Params, p.Params, func(s term.Sort, v *term.Term) bool { return s == v.Sort }) {
		return nil, r.File.Rejectf(d.Pos, "the definition of %q does not have the sorts of its declaration", d.List[1].Text)
	}
	return f.Apply(d, p.Params)
}

// WriteModel writes one define-fun for each of preds, under its own name, in one pair of parentheses.
// The recursive functions that they call stand before them.
func WriteModel(w io.Writer, preds []*chc.Pred, m chc.Model) error {
	var terms []*term.Term
	var names []string
	for _, p := range preds {
		terms, names = append(append(terms, p.Params...), m.Def(p)), append(names, p.Name)
	}
	g := smtlib.Verbatim(terms, names...)
	var definitions []string
	for _, p := range preds {
		params, name := g.Bind(p.Params, "x")
		definitions = append(definitions, fmt.Sprintf("(define-fun %s %s Bool\n    %s)", smtlib.Quote(p.Name), params, g.Definition(m.Def(p), name)))
	}
	_, err := io.WriteString(w, strings.Join(slices.Concat([]string{"("}, g.Declarations, definitions), "\n  ")+"\n)\n")
	return err
}
