package chcio

import (
	"fmt"
	"io"
	"slices"
	"strconv"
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
	// Quantified holds the predicates whose definitions have quantifiers. In Model, each conjunct with one is left out.
	Quantified []*chc.Pred
}

// ReadOutput reads a solver's status and its definitions of preds, which it finds by their symbols.
// Definitions may stand bare, in parentheses or in (model ...), in any order and with helpers. All else is skipped.
func ReadOutput(f *source.File, preds map[string]*chc.Pred) (*Output, error) {
	items, err := smtlib.Parse(f)
	if err != nil {
		return nil, err
	}
	out, r := &Output{Status: status(items)}, smtlib.NewReader(f)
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
	quantified := term.NewVar("quantified", term.Bool)
	r.Quantifier = func(*smtlib.Sexp, []*term.Term, *term.Term) *term.Term { return quantified }
	isQuantified := func(t *term.Term) bool { return slices.Contains(term.Vars(t), quantified) }
	for _, d := range definitions {
		p, ok := preds[d.List[1].Text]
		if !ok {
			continue
		}
		def, err := definition(r, d, p)
		if err != nil {
			return nil, err
		}
		if isQuantified(def) {
			def, out.Quantified = term.And(slices.DeleteFunc(term.Conjuncts(def), isQuantified)...), append(out.Quantified, p)
		}
		out.Model[p] = def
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
func WriteModel(w io.Writer, preds []*chc.Pred, m chc.Model) error {
	var b strings.Builder
	b.WriteString("(\n")
	for _, p := range preds {
		params, name := bindings(p.Params, "x")
		fmt.Fprintf(&b, "  (define-fun %s (%s) Bool\n    %s)\n", Quote(p.Name), params, smtlib.Definition(m.Def(p), name))
	}
	_, err := io.WriteString(w, b.String()+")\n")
	return err
}

// bindings names vars by their positions, and returns them as "(x0 Int) (x1 Bool)" too.
func bindings(vars []*term.Term, prefix string) (string, func(*term.Term) string) {
	names, pairs := make(map[*term.Term]string, len(vars)), make([]string, len(vars))
	for i, v := range vars {
		names[v] = prefix + strconv.Itoa(i)
		pairs[i] = "(" + names[v] + " " + v.Sort.String() + ")"
	}
	return strings.Join(pairs, " "), func(v *term.Term) string { return names[v] }
}

// Quote returns the symbol that was read as name, between bars if it needs them.
func Quote(name string) string {
	const reserved = " _ ! as let exists forall match par assert check-sat echo exit pop push reset "
	if name == "" || strings.Trim(name, simple) != "" || strings.ContainsAny(name[:1], "0123456789-") || strings.Contains(reserved, " "+name+" ") {
		return "|" + name + "|"
	}
	return name
}

const simple = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789~!@$%^&*_-+=<>.?/"
