// Package chcio reads and writes clauses, models and derivations as SMT-LIB text.
package chcio

import (
	"slices"
	"strconv"

	"bicorn/internal/source"
	"bicorn/logic/chc"
	"bicorn/logic/smtlib"
	"bicorn/logic/term"
)

// A Script is a file of clauses.
type Script struct {
	System *chc.System
	// UsesQuery is set if the file has a query command, to which Z3 gives the opposite answer.
	UsesQuery bool
}

// ReadScript reads a file in CHC-COMP format, or in the looser forms that Z3 accepts.
// Each clause's Note is the position of its command.
func ReadScript(f *source.File) (*Script, error) {
	commands, err := smtlib.Parse(f)
	if err != nil {
		return nil, err
	}
	r := &scriptReader{Reader: smtlib.NewReader(f), preds: map[*term.Function]*chc.Pred{}, places: map[*term.Term]*smtlib.Sexp{}}
	r.System, r.Quantified = &chc.System{}, func(e *smtlib.Sexp, forall *term.Term) { r.places[forall] = e }
	for _, e := range commands {
		if err := r.command(e); err != nil {
			return nil, err
		}
	}
	if len(r.System.Preds)+len(r.System.Clauses) == 0 && !r.asked {
		return nil, f.Rejectf(source.Pos{Line: 1, Column: 1}, "the file holds no clauses")
	}
	return &r.Script, nil
}

type scriptReader struct {
	*smtlib.Reader
	Script
	preds  map[*term.Function]*chc.Pred // an atom is read as the call of a function
	places map[*term.Term]*smtlib.Sexp  // of atoms and quantifiers
	asked  bool                         // check-sat has been seen
	// current is the command in hand. The last two say whether the file states its clauses by assert, or by rule and query.
	current        string
	asserts, rules bool
}

func (r *scriptReader) command(e *smtlib.Sexp) error {
	if e.Head() == "" {
		return r.File.Syntaxf(e.Pos, "expected a command, such as (assert ...)")
	}
	if err := r.admit(e); err != nil {
		return err
	}
	args, none := e.List[1:], &smtlib.Sexp{List: []*smtlib.Sexp{}}
	switch name, n := e.Head(), len(args); {
	case name == "declare-fun" && n == 3:
		return r.declare(args[0], args[1], args[2])
	case name == "declare-const" && n == 2:
		return r.declare(args[0], none, args[1])
	case name == "declare-rel" && n >= 2:
		return r.declare(args[0], args[1], &smtlib.Sexp{Text: "Bool"})
	case name == "declare-var" && n == 2:
		return r.declareVar(args[0], args[1])
	case name == "define-fun" && n == 4:
		return r.Define(args[0], args[1], args[2], args[3])
	case name == "define-const" && n == 3:
		return r.Define(args[0], none, args[1], args[2])
	case name == "define-sort" && n == 3:
		return r.DefineSort(args[0], args[1], args[2])
	case name == "assert" && n == 1, name == "rule" && n >= 1:
		formula, err := r.TermOf(term.Bool, args[0])
		if err != nil {
			return err
		}
		return r.forbid(e, term.Not(formula))
	case name == "query" && n >= 1:
		return r.query(e, args[0])
	}
	return r.otherCommand(e)
}

// admit refuses a command that would make the file ask something else than whether all its clauses have a model.
func (r *scriptReader) admit(e *smtlib.Sexp) error {
	r.current = e.Head()
	r.asserts, r.rules = r.asserts || r.current == "assert", r.rules || r.current == "rule" || r.current == "query"
	switch {
	case r.asserts && r.rules:
		return r.File.Rejectf(e.Pos, "assert cannot be mixed with rule and query: Z3 does not take them for one set of clauses")
	case r.current == "rule" && r.UsesQuery:
		return r.File.Rejectf(e.Pos, "rules after a query are not supported: a file asks one question")
	case r.current == "check-sat" && len(e.List) > 1:
		return r.File.Rejectf(e.Pos, "check-sat with assumptions is not supported")
	}
	return nil
}

func (r *scriptReader) otherCommand(e *smtlib.Sexp) error {
	switch name := e.Head(); name {
	case "check-sat", "check-sat-using":
		r.asked = true
	case "set-logic", "set-info", "set-option", "get-model", "get-proof", "get-info", "get-unsat-core", "echo":
	case "declare-datatype", "declare-datatypes":
		return r.DeclareDatatypes(e)
	case "declare-sort":
		return r.File.Rejectf(e.Pos, "uninterpreted sorts are not supported")
	case "define-fun-rec", "define-funs-rec":
		return r.File.Rejectf(e.Pos, "recursive functions are not supported in clauses: state one as a predicate")
	case "declare-fun", "declare-const", "declare-rel", "declare-var", "define-fun", "define-const", "define-sort", "assert", "rule", "query":
		return r.File.Syntaxf(e.Pos, "%s cannot take %d arguments", name, len(e.List)-1)
	default:
		return r.File.Rejectf(e.Pos, "the command %.40q is not supported", name)
	}
	return nil
}

func (r *scriptReader) declare(name, params, result *smtlib.Sexp) error {
	if !params.IsList() {
		return r.File.Syntaxf(params.Pos, "expected a list of sorts")
	}
	p := &chc.Pred{Name: name.Text}
	sorts := make([]term.Sort, len(params.List))
	for i, e := range params.List {
		var err error
		if sorts[i], err = r.Sort(e); err != nil {
			return err
		}
		p.Params = append(p.Params, term.NewIndexedVar("x"+strconv.Itoa(i), sorts[i], i))
	}
	sort, err := r.Sort(result)
	if err != nil {
		return err
	}
	if sort != term.Bool {
		return r.File.Rejectf(name.Pos, "uninterpreted functions and constants are not supported: %q must be a predicate, of sort Bool", name.Text)
	}
	f := &term.Function{Name: p.Name, Params: p.Params, Result: term.Bool}
	r.preds[f], r.System.Preds = p, append(r.System.Preds, p)
	return r.Declare(name, smtlib.Function{Params: sorts, Apply: func(e *smtlib.Sexp, args []*term.Term) (*term.Term, error) {
		atom := f.Call(args...)
		r.places[atom] = e
		return atom, nil
	}})
}

func (r *scriptReader) declareVar(name, sort *smtlib.Sexp) error {
	s, err := r.Sort(sort)
	if err != nil {
		return err
	}
	v := term.NewVar(name.Text, s)
	return r.Declare(name, smtlib.Function{Apply: func(e *smtlib.Sexp, _ []*term.Term) (*term.Term, error) {
		if r.current == "assert" {
			return nil, r.File.Rejectf(e.Pos, "declare-var quantifies %.80q only in a rule or a query: bind it with forall", v.Name)
		}
		return v, nil
	}})
}

// query forbids a formula, or every fact of the predicate that goal names.
func (r *scriptReader) query(e, goal *smtlib.Sexp) error {
	r.UsesQuery = true
	if i := slices.IndexFunc(r.System.Preds, func(p *chc.Pred) bool { return p.Name == goal.Text }); i >= 0 && !goal.IsList() {
		f, _ := r.Lookup(goal.Text)
		atom, _ := f.Apply(goal, term.Copies(r.System.Preds[i].Params)) // that of a predicate never fails
		return r.forbid(e, atom)
	}
	formula, err := r.TermOf(term.Bool, goal)
	if err != nil {
		return err
	}
	return r.forbid(e, formula)
}
