package term

// A Law is a claim about recursive functions, for all values of Vars, with its proof by induction.
// Like a [Function] it is plain data, and counts for nothing until the kernel has checked it.
type Law struct {
	Vars  []*Term // distinct variables, the only ones in Claim and Proof
	Claim *Term
	// Proof holds instances that imply Claim. One of the law itself, or of a law that rests on this one,
	// is an induction hypothesis: it counts only where its terms descend from Vars.
	Proof []Citation
}

// A Citation is an instance of a law or, if Law is nil, of the definition of Func.
type Citation struct {
	Law  *Law
	Func *Function
	At   []*Term
}

// Statement returns the variables and the formula of which c is an instance.
func (c Citation) Statement() (vars []*Term, claim *Term) {
	if c.Law != nil {
		return c.Law.Vars, c.Law.Claim
	}
	return c.Func.Params, Eq(c.Func.Call(c.Func.Params...), c.Func.Body)
}

// Formula returns the instance.
func (c Citation) Formula() *Term {
	vars, claim := c.Statement()
	return Bind(vars, c.At).Apply(claim)
}

// IsCall reports whether the root of t applies a recursive function.
func (t *Term) IsCall() bool { return t.Op == OpCall }

// Descends returns a condition under which terms lie below vars in an order without infinite descent: they are
// equal up to some position, and there the term is a smaller natural number, or a datatype within the variable.
func Descends(terms, vars []*Term) *Term {
	if len(terms) == 0 || len(vars) == 0 {
		return False
	}
	t, v := terms[0], vars[0]
	below := False
	switch {
	case t.Sort == Int && v.Sort == Int:
		below = And(Le(Num(0), t), Lt(t, v))
	case t.Sort.Datatype() != nil:
		below = liesWithin(t, v)
	}
	if t.Sort != v.Sort {
		return below
	}
	return Or(below, And(Eq(t, v), Descends(terms[1:], vars[1:])))
}

// liesWithin returns the condition that each field on the way from v to t exists, or False if t is no such field.
func liesWithin(t, v *Term) *Term {
	if t.Op != OpField {
		return False
	}
	exists := MadeBy(t.Args[0], int(t.Index))
	if t.Args[0] == v {
		return exists
	}
	return And(liesWithin(t.Args[0], v), exists)
}

// Ends returns a condition on the parameters of f under which each of its calls of a function in its group descends.
// It reads the body as [Env.Eval] does, so a call counts only in the branch that has it.
func (f *Function) Ends(isInGroup func(*Function) bool) *Term {
	ends := map[*Term]*Term{}
	Walk(func(t *Term) {
		all := True
		for i := len(t.Args) - 1; i >= 0; i-- {
			switch a := t.Args[i]; t.Op {
			case OpAnd:
				all = Implies(a, all)
			case OpOr:
				all = Or(a, all)
			}
			all = And(ends[t.Args[i]], all)
		}
		switch {
		case t.Op == OpIte:
			all = And(ends[t.Args[0]], Ite(t.Args[0], ends[t.Args[1]], ends[t.Args[2]]))
		case t.IsCall() && isInGroup(t.Func):
			all = And(all, Descends(t.Args, f.Params))
		}
		ends[t] = all
	}, f.Body)
	return ends[f.Body]
}
