package term

import "slices"

// The operators that apply a [Function].
const (
	OpCall   Op = firstFunction + iota // Func at Args
	OpForall                           // Func holds at Args and at all values of its further parameters
)

func init() {
	define(map[Op]operator{
		OpCall:   {"", application, call, nil},
		OpForall: {"forall", application, func(*Term, []Value) (Value, error) { return Value{}, ErrQuantified }, nil},
	})
}

// A Function is a closed term with parameters: a recursive definition, or the matrix of a quantifier.
//
// A binder is thus an operator like any other, whose operands are its free variables. So no substitution
// can capture, and a traversal that knows nothing of binders does not look under them.
type Function struct {
	Name   string
	Params []*Term // distinct variables, the only ones in Body
	Result Sort
	Body   *Term  // may call the function itself; the kernel checks that this ends
	Laws   []*Law // that may help to reason about it
}

// Call applies f. Its Body may still be missing.
func (f *Function) Call(args ...*Term) *Term { return Term{Op: OpCall, Func: f, Args: args}.build() }

// Forall returns the formula that body holds for all values of vars.
func Forall(vars []*Term, body *Term) *Term {
	var free, bound []*Term
	binds := Bind(vars, vars)
	for _, v := range Vars(body) {
		if binds[v] != nil {
			bound = append(bound, v)
		} else {
			free = append(free, v)
		}
	}
	if len(bound) == 0 {
		return body
	}
	matrix := &Function{Name: "all", Params: slices.Concat(free, bound), Result: Bool, Body: body}
	return Term{Op: OpForall, Func: matrix, Args: free}.build()
}

// Exists returns the formula that body holds for some values of vars.
func Exists(vars []*Term, body *Term) *Term { return Not(Forall(vars, Not(body))) }

// Bound returns the variables that the OpForall t binds, of those that were given to [Forall].
func (t *Term) Bound() []*Term { return t.Func.Params[len(t.Args):] }

// Instance returns the matrix of an OpForall at values for its Bound variables, or the unfolding of an OpCall.
func (t *Term) Instance(values ...*Term) *Term {
	return Bind(t.Func.Params, slices.Concat(t.Args, values)).Apply(t.Func.Body)
}

// WalkBodies is [Walk], and also visits the body of each function that it meets.
func WalkBodies(visit func(*Term), roots ...*Term) {
	seen := map[*Function]bool{}
	for len(roots) > 0 {
		var bodies []*Term
		Walk(func(t *Term) {
			if visit(t); t.Func != nil && !seen[t.Func] && t.Func.Body != nil {
				seen[t.Func], bodies = true, append(bodies, t.Func.Body)
			}
		}, roots...)
		roots = bodies
	}
}

// Callees returns the recursive functions that terms call, directly or not.
func Callees(terms ...*Term) (functions []*Function) {
	WalkBodies(func(t *Term) {
		if t.IsCall() && !slices.Contains(functions, t.Func) {
			functions = append(functions, t.Func)
		}
	}, terms...)
	return functions
}

func application(t Term) (Sort, bool) {
	f := t.Func
	if f == nil || len(t.Args) > len(f.Params) || (t.Op == OpCall) != (len(t.Args) == len(f.Params)) {
		return t.Sort, false
	}
	suits := slices.EqualFunc(t.Args, f.Params[:len(t.Args)], func(a, p *Term) bool { return a.Sort == p.Sort })
	return f.Result, suits && (t.Op == OpCall || f.Result == Bool && f.Body != nil)
}

func call(t *Term, args []Value) (Value, error) { return unfold(t.Func, args, new(0)) }

// unfold computes f at args, and counts the calls that this takes.
func unfold(f *Function, args []Value, calls *int) (Value, error) {
	if f.Body == nil {
		return Value{}, ErrUnspecified
	}
	if *calls++; *calls > MaxCalls {
		return Value{}, ErrTooLong
	}
	env := make(Env, len(args))
	for i, p := range f.Params {
		env[p] = args[i]
	}
	return (&evaluator{env: env, memo: map[*Term]Value{}, calls: calls}).eval(f.Body)
}
