package c

import (
	"slices"
	"strings"

	"bicorn/frontend/internal/c/syntax"
	"bicorn/frontend/internal/contract"
	"bicorn/frontend/property"
	"bicorn/internal/source"
)

// A role says what a call of a function means.
type role uint8

const (
	defined     role = iota // its body runs
	asserts                 // a check of its argument, which ends the run if it fails
	observes                // a check of its argument, after which the run goes on
	ignores                 // nothing but its argument: such a check that the property does not count
	fails                   // a check that fails
	assumes                 // the run ends unless its argument holds
	halts                   // the run ends
	draws                   // it returns an input
	prints                  // nothing, but for a result that is an input
	external                // like prints, which the report must say
	absolute                // abs
	computed                // by floating-point arithmetic
	identity                // it returns its first argument
	hints                   // see package contract
	builtIn                 // a primitive
	modelled                // its model runs
	scans                   // a model that is made for its format runs
	unsupported             // its effects are beyond the graph
)

func (r role) checksCondition() bool { return r == asserts || r == observes }

func (r role) takesCondition() bool { return r.checksCondition() || r == ignores || r == assumes }

func (r role) isCheck() bool { return r.checksCondition() || r == fails }

// soundsLikeCheck reports whether a name speaks of asserting or assuming.
func soundsLikeCheck(name string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc([]string{"assert", "assum", "precondition", "postcondition", "verifier_error"}, func(word string) bool { return strings.Contains(name, word) })
}

// aborts reports whether a false condition makes g end the program, where a mere assumption would say that there is no such run.
func aborts(g *syntax.Func) bool {
	return g.Body != nil || libraryRole(g) == asserts || g.Name == "assume_abort_if_not"
}

const reachError = "reach_error"

// libraryRole returns the role of a function that has no body.
func libraryRole(f *syntax.Func) role {
	if f.Alias {
		return unsupported
	}
	switch f.Name {
	case "assert", syntax.ExpandedAssert, "__VERIFIER_assert", "__goblint_assert", "sassert", "klee_assert":
		return asserts
	case "__CPROVER_assert", "__goblint_check", "__voblint_check", syntax.ACSLAssert:
		return observes
	case reachError, "__VERIFIER_error", "__assert_fail", "__assert", "__assert_func", "__assert_rtn", "__assert_perror_fail":
		return fails
	case "assume", "__VERIFIER_assume", "assume_abort_if_not", "__goblint_assume", "__CPROVER_assume", "klee_assume":
		return assumes
	case "abort", "exit", "_exit", "_Exit", "quick_exit", "__builtin_abort", "__builtin_exit", "__builtin_trap":
		return halts
	case "unknown":
		return draws
	case "abs", "labs", "llabs", "__builtin_abs", "__builtin_labs", "__builtin_llabs":
		return absolute
	case "__builtin_expect", "__builtin_expect_with_probability", "__builtin_assume_aligned", "__builtin_prefetch":
		return identity
	case "longjmp", "_longjmp", "siglongjmp", "vfork", "raise", "gsignal", "kill", "killpg", "execl", "execle", "execlp":
		return unsupported
	}
	_, isPrinter := printers[plainName(f)]
	_, isPrimitive := primitiveOf(f)
	switch {
	case isPrinter:
		return prints
	case isComputed(f):
		return computed
	case isPrimitive:
		return builtIn
	case strings.HasPrefix(f.Name, "__VERIFIER_nondet_"):
		return draws
	case contract.KindOf(f.Name) != "":
		return hints
	case slices.ContainsFunc([]string{"pthread_", "atomic_", "__atomic_", "__sync_"}, func(prefix string) bool { return strings.HasPrefix(f.Name, prefix) }):
		return unsupported
	case f.NoReturn || f.Name == "__builtin_unreachable":
		return halts
	case strings.HasPrefix(f.Name, "__builtin_"):
		return unsupported
	}
	return external
}

// role returns what a call of f means under the property that is asked.
func (l *lowering) role(f *syntax.Func) role {
	r, ok := l.roles[f]
	if ok {
		return r
	}
	l.roles[f] = defined // which a recursive f stays, as its own body sees it
	if f.Body != nil {
		r = l.definedRole(f)
	} else if l.definition(f) != f {
		r = modelled
	} else if r = l.undefinedRole(f); r == asserts && !l.counts(f) {
		r = assumes
	} else if r == observes && !l.counts(f) {
		r = ignores
	} else if r == fails && !l.counts(f) {
		r = halts
	}
	l.roles[f] = r
	return r
}

// counts reports whether a failure in f breaks the property. SV-COMP's unreach-call speaks
// of reach_error alone; in a file without that function it stands for all assertions.
func (l *lowering) counts(f *syntax.Func) bool {
	if l.asks(property.UnreachCall) {
		return f.Name == reachError || f.Name == "__VERIFIER_assert" || l.unit.Func(reachError) == nil
	}
	return l.asks("")
}

// definedRole recognises the functions that wrap a check or an assumption, so that
// a check is reported, and a condition is known, at their call sites.
func (l *lowering) definedRole(f *syntax.Func) role {
	switch named := libraryRole(f); {
	case named == fails && l.counts(f):
		return fails
	case named == fails && l.firstAction(f.Body) == halts:
		return halts
	case named.checksCondition() && l.asks("") && (len(f.Params) == 1 || named == observes) && !l.summary(f).checks:
		if does := l.summary(f); len(does.writes) > 0 || does.stores {
			return unsupported // its body would be skipped
		}
		return named
	}
	if failure := guarded(f); failure != nil {
		switch l.firstAction(failure) {
		case fails:
			return asserts
		case halts:
			return assumes
		}
	}
	return defined
}

// guarded returns S if f is void f(T p) { if (!p) S }, and else nil.
func guarded(f *syntax.Func) *syntax.Stmt {
	list := f.Body.List
	if len(list) == 2 && list[1].Kind == syntax.Return && list[1].Expr == nil {
		list = list[:1]
	}
	if f.Result != (syntax.Type{}) || len(f.Params) != 1 || !f.Params[0].Type.IsInteger() || len(list) != 1 || list[0].Kind != syntax.If {
		return nil
	}
	cond, otherwise := list[0].Expr, list[0].Else
	isNot := cond.Op == syntax.Unary && cond.Token == "!" || cond.Op == syntax.Binary && cond.Token == "==" && cond.Args[1].Op == syntax.Const && cond.Args[1].IsNull()
	if !isNot || cond.Args[0].Op != syntax.Name || cond.Args[0].Var != f.Params[0] || otherwise.Kind != syntax.Block || len(otherwise.List) > 0 {
		return nil
	}
	return list[0].Body
}

// failureIn returns where a function that wraps a check signals its failure, if it does.
func failureIn(f *syntax.Func) (pos source.Pos) {
	if f.Body != nil && guarded(f) != nil {
		pos = first(guarded(f)).Pos
	}
	return pos
}

// first returns the statement with which s starts.
func first(s *syntax.Stmt) *syntax.Stmt {
	switch {
	case s.Kind == syntax.Label:
		return first(s.Body)
	case s.Kind == syntax.Block && len(s.List) > 0:
		return first(s.List[0])
	}
	return s
}

// firstAction returns fails or halts if s does that before anything else, and else defined.
func (l *lowering) firstAction(s *syntax.Stmt) role {
	if s = first(s); s.Kind != syntax.Evaluate || s.Expr.Op != syntax.Call {
		return defined
	}
	for _, a := range s.Expr.Args {
		if a.Op != syntax.Const && !a.IsString() {
			return defined
		}
	}
	isFalse := len(s.Expr.Args) == 1 && s.Expr.Args[0].IsNull()
	switch r := l.role(s.Expr.Func); {
	case r == fails || r == asserts && isFalse:
		return fails
	case r == halts || r == assumes && isFalse:
		return halts
	}
	return defined
}
