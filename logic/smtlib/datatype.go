package smtlib

import (
	"slices"
	"strings"

	"bicorn/logic/term"
)

// A family is a declared datatype. It has one instance for each choice of its parameters.
type family struct {
	name         string
	params       []*Sexp
	constructors []*Sexp // each a name and its pairs of a field and a sort
	instances    []*term.Datatype
}

// A member is a constructor of a family, the test for it, or one of its fields.
type member struct {
	*family
	op                 term.Op
	constructor, field int
}

// DeclareDatatypes reads the command declare-datatype, or declare-datatypes in the syntax of SMT-LIB 2.6 or Z3's older one.
func (r *Reader) DeclareDatatypes(e *Sexp) error {
	if len(e.List) != 3 || !e.List[2].IsList() {
		return r.File.Syntaxf(e.Pos, "expected (declare-datatypes ((name arity) ...) ((constructor ...) ...))")
	}
	heads, bodies := e.List[1].List, e.List[2].List
	if e.Head() == "declare-datatype" {
		heads, bodies = []*Sexp{{List: e.List[1:2]}}, e.List[2:]
	}
	isOld := len(heads) == 0 || !heads[0].IsList()
	if !isOld && len(heads) != len(bodies) {
		return r.File.Syntaxf(e.Pos, "this declares %d datatypes and defines %d", len(heads), len(bodies))
	}
	var group []*family
	for i, body := range bodies {
		if len(body.List) == 0 || !isOld && len(heads[i].List) == 0 {
			return r.File.Syntaxf(body.Pos, "expected a datatype with a name and constructors")
		}
		f, sort := &family{constructors: body.List}, &namedSort{}
		name := body.List[0]
		if isOld {
			f.params, f.constructors, sort.implicit = heads, body.List[1:], heads
		} else if name = heads[i].List[0]; len(body.List) == 3 && body.List[0].Is("par") {
			f.params, f.constructors = body.List[1].List, body.List[2].List
		}
		f.name, sort.arity, sort.apply, group = name.Text, len(f.params), f.instance, append(group, f)
		if err := r.declareSort(name, sort); err != nil {
			return err
		}
		if err := r.declareMembers(f); err != nil {
			return err
		}
	}
	for _, f := range group {
		if len(f.params) == 0 {
			if _, err := f.instance(r, e, nil); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *Reader) declareMembers(f *family) error {
	f.constructors = slices.Clone(f.constructors)
	taken := map[string]bool{}
	add := func(e *Sexp, m member) error {
		name, err := r.Symbol(e)
		if err == nil && taken[name] {
			err = r.File.Rejectf(e.Pos, "the datatype %q has %q twice", f.name, name)
		}
		taken[name], r.members[name] = true, append(r.members[name], m)
		return err
	}
	for i, c := range f.constructors {
		if len(c.List) == 0 {
			c = &Sexp{Pos: c.Pos, List: []*Sexp{c}}
			f.constructors[i] = c
		}
		if err := add(c.List[0], member{f, term.OpConstruct, i, 0}); err != nil {
			return err
		}
		for j, field := range c.List[1:] {
			if len(field.List) != 2 {
				return r.File.Syntaxf(field.Pos, "expected (field sort)")
			}
			if err := add(field.List[0], member{f, term.OpField, i, j}); err != nil {
				return err
			}
		}
	}
	return nil
}

// instance returns the sort of f at args. The outermost call closes all the instances that this needs.
func (f *family) instance(r *Reader, e *Sexp, args []term.Sort) (s term.Sort, err error) {
	if i := slices.IndexFunc(f.instances, func(d *term.Datatype) bool { return slices.Equal(d.Args, args) }); i >= 0 {
		return f.instances[i].Sort(), nil
	}
	if err := r.Spend(e, len(f.instances)); err != nil {
		return s, err
	}
	d, isOutermost := &term.Datatype{Name: f.name, Args: args}, len(r.opened) == 0
	f.instances, r.opened = append(f.instances, d), append(r.opened, d)
	for _, c := range f.constructors {
		fields := make([]term.Field, len(c.List)-1)
		for i, field := range c.List[1:] {
			if fields[i].Sort, err = r.sortWith(f.params, args, field.List[1]); err != nil {
				return s, err
			}
			fields[i].Name = field.Head()
		}
		d.Constructors = append(d.Constructors, term.Constructor{Name: c.Head(), Fields: fields})
	}
	if isOutermost {
		if err := term.Close(r.opened...); err != nil {
			return s, r.File.Rejectf(e.Pos, "%v", err)
		}
		r.opened = nil
	}
	return d.Sort(), nil
}

// membersNamed returns what a symbol, (_ is C) or Z3's is-C can mean.
func (r *Reader) membersNamed(head *Sexp) (found []member) {
	tested, isTest := strings.CutPrefix(head.Text, "is-")
	if l := head.List; len(l) == 3 && l[0].Is("_") && l[1].Is("is") {
		tested, isTest = leadingName(l[2]), true
	} else if head.IsList() {
		return nil
	} else {
		found = slices.Clip(r.members[head.Text])
	}
	for _, m := range r.members[tested] {
		if isTest && m.op == term.OpConstruct {
			found = append(found, member{m.family, term.OpIs, m.constructor, 0})
		}
	}
	return found
}

// applyMember applies the one of members that suits args and the wanted sort. It returns nil if there is not just one.
func (r *Reader) applyMember(e *Sexp, members []member, want *term.Sort, args []*term.Term) (*term.Term, error) {
	var results []*term.Term
	for _, m := range members {
		if m.op == term.OpConstruct && want == nil {
			if err := m.infer(r, e, args); err != nil {
				return nil, err
			}
		}
		for _, d := range m.instances {
			if t := m.apply(d, args); t != nil && (want == nil || t.Sort == *want) {
				results = append(results, t)
			}
		}
	}
	if len(results) != 1 {
		return nil, nil
	}
	return results[0], nil
}

func (m member) apply(d *term.Datatype, args []*term.Term) *term.Term {
	switch fields := d.Constructors[m.constructor].Fields; {
	case m.op == term.OpConstruct && slices.EqualFunc(args, fields, func(a *term.Term, f term.Field) bool {
		return a.Sort == f.Sort || len(d.Args) == 0 && coerce(a, f.Sort) != a
	}):
		values := make([]*term.Term, len(args))
		for i, f := range fields {
			values[i] = coerce(args[i], f.Sort)
		}
		return d.Construct(m.constructor, values...)
	case m.op == term.OpConstruct || len(args) != 1 || args[0].Sort != d.Sort():
		return nil
	case m.op == term.OpIs:
		return term.MadeBy(args[0], m.constructor)
	}
	return term.FieldOf(args[0], m.constructor, m.field)
}

// infer makes the instance of a parametric datatype that the arguments of its constructor determine, if they do.
func (m member) infer(r *Reader, e *Sexp, args []*term.Term) error {
	if len(m.params) == 0 {
		return nil
	}
	found := map[string]term.Sort{}
	var unify func(pattern *Sexp, s term.Sort)
	unify = func(pattern *Sexp, s term.Sort) {
		parts := s.Components()
		if d := s.Datatype(); d != nil {
			parts = d.Args
		}
		if !pattern.IsList() {
			found[pattern.Text] = s
		} else if len(pattern.List) == len(parts)+1 {
			for i, part := range parts {
				unify(pattern.List[i+1], part)
			}
		}
	}
	if fields := m.constructors[m.constructor].List[1:]; len(fields) == len(args) {
		for i, field := range fields {
			unify(field.List[1], args[i].Sort)
		}
	}
	sorts := make([]term.Sort, len(m.params))
	for i, p := range m.params {
		var ok bool
		if sorts[i], ok = found[p.Text]; !ok {
			return nil
		}
		if sortSize(sorts[i]) > maxSortSize {
			return r.File.Rejectf(e.Pos, "this sort is nested beyond the limit of %d symbols", maxSortSize)
		}
	}
	_, err := m.instance(r, e, sorts)
	return err
}

// match reads (match term ((pattern term) ...)) as a chain of tests.
func (r *Reader) match(e *Sexp) (*term.Term, error) {
	if len(e.List) != 3 || len(e.List[2].List) == 0 {
		return nil, r.File.Syntaxf(e.Pos, "expected (match term ((pattern term) ...))")
	}
	subject, err := r.Term(e.List[1])
	if err != nil {
		return nil, err
	}
	d := subject.Sort.Datatype()
	if d == nil {
		return nil, r.File.Rejectf(e.List[1].Pos, "expected a term of a datatype, not %s", subject.Sort)
	}
	var result *term.Term
	covered := map[int]bool{}
	for _, c := range slices.Backward(e.List[2].List) {
		constructor, value, err := r.matchCase(c, subject)
		switch {
		case err != nil:
			return nil, err
		case result != nil && result.Sort != value.Sort:
			return nil, r.File.Rejectf(c.Pos, "this case is of sort %s, and the next of sort %s", value.Sort, result.Sort)
		case result == nil || constructor < 0:
			result = value
		default:
			result = term.Ite(term.MadeBy(subject, constructor), value, result)
		}
		covered[constructor] = true
	}
	if !covered[-1] && len(covered) < len(d.Constructors) {
		return nil, r.File.Rejectf(e.Pos, "this match leaves out a constructor of %s", d)
	}
	return result, nil
}

// matchCase returns the constructor of a case, or -1 if its pattern is a variable, and its value.
func (r *Reader) matchCase(c *Sexp, subject *term.Term) (int, *term.Term, error) {
	if len(c.List) != 2 {
		return 0, nil, r.File.Syntaxf(c.Pos, "expected (pattern term)")
	}
	pattern, constructors := c.List[0], subject.Sort.Datatype().Constructors
	at := slices.IndexFunc(constructors, func(k term.Constructor) bool {
		return k.Name == leadingName(pattern) && len(k.Fields) == max(len(pattern.List)-1, 0)
	})
	pairs := &Sexp{Pos: c.Pos, List: []*Sexp{}}
	var values []*term.Term
	switch {
	case at >= 0:
		for i := range constructors[at].Fields {
			pairs.List, values = append(pairs.List, &Sexp{List: pattern.List[i+1 : i+2]}), append(values, term.FieldOf(subject, at, i))
		}
	case pattern.IsList():
		return 0, nil, r.File.Rejectf(pattern.Pos, "this is no pattern of %s", subject.Sort)
	default:
		pairs.List, values = []*Sexp{c}, []*term.Term{subject}
	}
	defer r.bind(pairs, values)()
	value, err := r.Term(c.List[1])
	return at, value, err
}
