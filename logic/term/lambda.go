package term

import "slices"

// OpLambda is the array that holds, at each index, Func at Args and that index. It has no Value.
// Reading, writing, choosing and comparing all fold it away or into another, so a solver rarely meets one.
const OpLambda = OpConstArray + 1

func init() {
	define(map[Op]operator{OpLambda: {"", comprehension, func(*Term, []Value) (Value, error) { return Value{}, ErrQuantified }, nil}})
}

// Lambda returns the array that holds element for each value of the variable index.
func Lambda(index, element *Term) *Term {
	free := slices.DeleteFunc(Vars(element), func(v *Term) bool { return v == index })
	f := &Function{Name: "array", Params: append(slices.Clip(free), index), Result: element.Sort, Body: element}
	return Term{Op: OpLambda, Func: f, Args: free}.build()
}

func comprehension(t Term) (Sort, bool) {
	f := t.Func
	if f == nil || f.Body == nil || len(f.Params) != len(t.Args)+1 {
		return t.Sort, false
	}
	suits := slices.EqualFunc(t.Args, f.Params[:len(t.Args)], func(a, p *Term) bool { return a.Sort == p.Sort })
	return Array(f.Params[len(t.Args)].Sort, f.Result), suits
}

// elements returns a new index, and what two arrays of one sort hold there.
func elements(a, b *Term) (index, x, y *Term) {
	sort, _, _ := a.Sort.Array()
	index = NewVar("k", sort)
	return index, Select(a, index), Select(b, index)
}

// Binder returns the word of SMT-LIB for an OpForall or OpLambda.
func (t *Term) Binder() string {
	if t.Op == OpLambda {
		return "lambda"
	}
	return "forall"
}
