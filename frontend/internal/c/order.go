package c

import (
	"fmt"
	"maps"
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/c/syntax"
	"bicorn/frontend/property"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// C fixes no order among the operands of an operator or the arguments of a call. Where the
// order cannot matter we take that of gcc on x86, so that a harness meets its inputs in turn:
// operands from the left, arguments from the right. Where it can through variables, an input chooses.
// Where it can through memory we keep to gcc, and the report says so.

// maxOrders bounds the copies of one operand, of which each order needs its own.
const maxOrders = 24

const undefinedOrder = "%s is changed and used again with no sequence point between, which is undefined: %s"

// accesses is what some code can do that other code could notice.
type accesses struct {
	reads, writes map[*syntax.Var]bool
	calls         map[*syntax.Func]bool
	checks, halts bool
	computes      bool // in a signed type
	loads, stores bool // in memory
	atomics       bool // it accesses an atomic object
	loops         bool // it may never end
	jumps         bool // perhaps out of a statement expression
}

func newAccesses() *accesses {
	return &accesses{reads: map[*syntax.Var]bool{}, writes: map[*syntax.Var]bool{}, calls: map[*syntax.Func]bool{}}
}

// accessesOf returns what e does itself, leaving out the bodies of the functions that it calls.
func accessesOf(e *syntax.Expr) *accesses {
	a := newAccesses()
	a.addTraits(e.Traits)
	e.Walk(func(e *syntax.Expr) {
		a.atomics = a.atomics || isAtomicObject(e) || isAtomicObject(e.Target)
		switch e.Op {
		case syntax.Name:
			a.reads[e.Var] = true
		case syntax.Assign, syntax.Prefix, syntax.Postfix:
			if e.Var != nil && !e.Var.InMemory() {
				a.reads[e.Var], a.writes[e.Var] = true, true
			}
		case syntax.Call:
			a.calls[e.Func] = true
		case syntax.CallThrough:
			for _, g := range e.Callees() {
				a.calls[g] = true
			}
		case syntax.Compound:
			e.Body.Walk(func(e *syntax.Expr) { a.addTraits(e.Traits) })
			a.loops = a.loops || hasLoop(e.Body)
			a.jumps = a.jumps || has(e.Body, syntax.Goto, syntax.Return, syntax.Break, syntax.Continue)
		}
	})
	return a
}

func (a *accesses) addTraits(t syntax.Traits) {
	a.computes, a.loads, a.stores = a.computes || t&syntax.Computes != 0, a.loads || t&syntax.Loads != 0, a.stores || t&syntax.Stores != 0
}

// has reports whether s has a statement of one of the kinds, outside its expressions.
func has(s *syntax.Stmt, kinds ...syntax.Kind) bool {
	within := func(inner *syntax.Stmt) bool { return has(inner, kinds...) }
	isJump := s != nil && s.Kind == syntax.Evaluate && s.Expr.Op == syntax.Jump && slices.Contains(kinds, syntax.Goto)
	return s != nil && (isJump || slices.Contains(kinds, s.Kind) || within(s.Body) || within(s.Else) || s.Kind == syntax.Block && slices.ContainsFunc(s.List, within))
}

func hasLoop(s *syntax.Stmt) bool { return has(s, syntax.While, syntax.Do, syntax.Goto) }

// addCallees adds to a what the functions that it calls can do, at any depth.
// Of a function that has an entry in known it takes that, and so does not list its calls.
func (l *lowering) addCallees(a *accesses, known map[*syntax.Func]*accesses) {
	var work []*syntax.Func
	for g := range a.calls {
		work = append(work, g)
	}
	for ; len(work) > 0; work = work[1:] {
		if r := l.role(work[0]); r != defined {
			a.checks, a.halts = a.checks || r.isCheck(), a.halts || r == assumes || r == halts
			a.computes = a.computes || r == absolute
			touches := r == builtIn || r == modelled || r == scans
			a.loads, a.stores = a.loads || touches, a.stores || touches
			continue
		}
		if b := known[work[0]]; b != nil {
			maps.Copy(a.reads, b.reads)
			maps.Copy(a.writes, b.writes)
			a.checks, a.halts, a.computes, a.loops = a.checks || b.checks, a.halts || b.halts, a.computes || b.computes, a.loops || b.loops
			a.loads, a.stores = a.loads || b.loads, a.stores || b.stores
			continue
		}
		a.addBody(work[0], func(g *syntax.Func) { work = append(work, g) })
	}
}

// learn records what a call of f can do, callees first, so that a chain of calls is walked once.
func (l *lowering) learn(f *syntax.Func) {
	if _, begun := l.learnt[f]; begun || l.role(f) != defined {
		return
	}
	l.learnt[f] = nil
	a := newAccesses()
	a.loops = hasLoop(f.Body)
	f.Body.Walk(func(e *syntax.Expr) { a.loops = a.loops || hasLoop(e.Body) })
	for _, g := range f.Calls {
		l.learn(g)
		a.loops = a.loops || l.role(g) == defined && l.learnt[g] == nil // g is in progress, so this is a recursion
	}
	a.calls[f] = true
	l.addCallees(a, l.learnt)
	a.calls, l.learnt[f] = nil, a
}

func (a *accesses) addBody(f *syntax.Func, found func(*syntax.Func)) {
	a.addTraits(f.Traits)
	for _, v := range f.Reads {
		a.reads[v] = true
	}
	for _, v := range f.Writes {
		a.writes[v] = true
	}
	for _, g := range f.Calls {
		if !a.calls[g] {
			a.calls[g] = true
			found(g)
		}
	}
}

// summary returns what the body of f can do, with all that it calls.
func (l *lowering) summary(f *syntax.Func) *accesses {
	a := newAccesses()
	a.addBody(f, func(*syntax.Func) {})
	l.addCallees(a, nil)
	return a
}

// clash returns a variable that one of a and b writes and the other uses: the first in the source.
func clash(a, b *accesses) (found *syntax.Var) {
	for _, pair := range [][2]*accesses{{a, b}, {b, a}} {
		for v := range pair[0].writes {
			if pair[1].reads[v] && (found == nil || v.Pos.Compare(found.Pos) < 0) {
				found = v
			}
		}
	}
	return found
}

// canFail reports whether the code has a check of the property that is asked.
func (l *lowering) canFail(a *accesses) bool { return a.checks || a.computes && l.checksOverflow() }

// hides reports whether a, by going first, can keep a run from something in b that matters to the property.
func (l *lowering) hides(a, b *accesses) bool {
	return a.jumps || (a.halts || a.loops) && l.canFail(b) || a.halts && b.loops && l.asks(property.Termination) || l.reorders(a, b)
}

// disturbs reports whether a, by going first, may change what b finds in memory, or keep a run from a check of that.
func (l *lowering) disturbs(a, b *accesses) bool {
	return b.loads && (a.stores || (a.halts || a.loops) && l.checks(cfg.ValidAccess))
}

// writesLate reports whether e can write v after its last sequence point.
func writesLate(e *syntax.Expr, v *syntax.Var) bool {
	operands := e.Args
	switch {
	case e.Traits&syntax.Effects == 0 || e.Op == syntax.Call || e.Op == syntax.CallThrough || e.Op == syntax.Compound:
		return false
	case e.Var == v && e.Op != syntax.Address:
		return true
	case e.Op == syntax.Comma:
		operands = operands[len(operands)-1:]
	case e.Op == syntax.Logical || e.Op == syntax.Choice:
		operands = operands[1:]
	}
	return slices.ContainsFunc(operands, func(a *syntax.Expr) bool { return writesLate(a, v) })
}

// dependent returns the operands of e whose order matters, by their index.
// If it only matters that one of them, which may not end, goes after the others, that one is returned alone.
func (f *function) dependent(e *syntax.Expr, operands []*syntax.Expr) []int {
	var active, stateful []int
	effects := false
	for i, a := range operands {
		if a.Op == syntax.Const || a.IsString() {
			continue
		}
		effects, active = effects || a.Traits&syntax.Effects != 0, append(active, i)
		if a.Traits&(syntax.Effects|syntax.ReadsState|syntax.Loads) != 0 || f.checksOverflow() && a.Traits&syntax.Computes != 0 {
			stateful = append(stateful, i)
		}
	}
	if len(active) < 2 || !effects && (!f.Threads || len(stateful) < 2) {
		return nil
	}
	does := make([]*accesses, len(operands))
	for k, i := range active {
		does[i] = accessesOf(operands[i])
		for _, j := range active[:k] {
			if v := clash(does[i], does[j]); v != nil {
				f.refusef(e.Pos, undefinedOrder, v.Name, e.Brief())
				return nil
			}
		}
	}
	if len(stateful) < 2 {
		return nil
	}
	for _, i := range stateful {
		for g := range does[i].calls {
			f.learn(g)
		}
		f.addCallees(does[i], f.learnt)
	}
	for _, i := range stateful {
		if slices.ContainsFunc(stateful, func(j int) bool { return i != j && f.disturbs(does[i], does[j]) }) {
			f.assumption("operands that touch memory are evaluated in the usual order of gcc")
			break
		}
	}
	if f.Threads && !f.asks(property.NoDataRace) {
		f.assumption("operands that race with another thread are read in one order: from the left, and arguments from the right")
	}
	found := slices.DeleteFunc(slices.Clone(stateful), func(i int) bool {
		return !slices.ContainsFunc(stateful, func(j int) bool {
			a, b := does[i], does[j]
			return i != j && (clash(a, b) != nil || f.hides(a, b) || f.hides(b, a) || f.interferes(a, b))
		})
	})
	acting := slices.DeleteFunc(slices.Clone(found), func(i int) bool { return operands[i].Traits&syntax.Effects == 0 })
	if len(acting) == 1 && f.onlyDelays(acting[0], found, does) {
		return acting
	}
	return found
}

// onlyDelays reports whether all that operand i can do to the others is to keep them waiting for ever.
func (l *lowering) onlyDelays(i int, others []int, does []*accesses) bool {
	clashes := func(j int) bool { return j != i && clash(does[i], does[j]) != nil }
	return !l.Threads && !does[i].halts && !does[i].jumps && !slices.ContainsFunc(others, clashes)
}

// unsequenced returns the values of the operands of e, each of which lower evaluates.
func (f *function) unsequenced(e *syntax.Expr, operands []*syntax.Expr, lower func(i int) value) []value {
	values := make([]value, len(operands))
	f.lowerOperands(values, e, operands, lower)
	return values
}

// lowerOperands is unsequenced with room for the values.
func (f *function) lowerOperands(values []value, e *syntax.Expr, operands []*syntax.Expr, lower func(i int) value) {
	if !isWrite(e) { // which watches its own write too
		defer f.watch(e, operands)()
	}
	dependent := f.dependent(e, operands)
	orders := 1
	for k := range dependent {
		if orders *= k + 1; orders*f.copies > maxOrders {
			break
		}
	}
	var chosen []int
	for k := range operands {
		i := k
		if e.Op == syntax.Call || e.Op == syntax.CallThrough || isSwapped(e) {
			i = len(operands) - 1 - k
		}
		if slices.Contains(dependent, i) {
			chosen = append(chosen, i)
		} else {
			values[i] = lower(i)
		}
	}
	if len(chosen) < 2 {
		for _, i := range chosen {
			values[i] = lower(i)
		}
		return
	}
	if orders*f.copies > maxOrders {
		f.assumption(fmt.Sprintf("at %s the operands are evaluated in the order of gcc, one of more than %d that may differ", e.Pos, maxOrders))
		for _, i := range chosen {
			values[i] = f.save(lower(i), operands[i].Brief())
		}
		return
	}
	f.assumption(fmt.Sprintf("at %s the operands are evaluated in any order, but each as a whole", e.Pos))
	results := map[int]*cfg.Var{}
	f.copies *= orders
	f.everyOrder(chosen, func(i int) {
		v := lower(i)
		if results[i] == nil {
			results[i] = f.temporary(v.typ)
			values[i] = held(results[i], v.typ)
		}
		f.store(results[i], v, operands[i].Brief())
	})
	f.copies /= orders
}

// isSwapped reports whether gcc evaluates the right operand of e first, in a way that may show: it moves a plain variable
// to the right of a comparison or of an operator that commutes.
func isSwapped(e *syntax.Expr) bool {
	if e.Op != syntax.Binary || e.Type.IsPointer() || slices.Contains([]string{"-", "/", "%", "<<", ">>"}, e.Token) {
		return false
	}
	left, right := e.Args[0], e.Args[1]
	isConverted := left.Type.IsInteger() && (right.Type.IsFloat() || left.C.Size() < max(right.C.Size(), e.C.Size())) ||
		left.Type.IsFloat() && right.Type.IsFloat() && left.C.Size() < right.C.Size()
	return left.Op == syntax.Name && left.Var.InMemory() && right.Traits&syntax.Effects != 0 && !isConverted
}

// everyOrder evaluates the operands in an order that inputs choose. Inputs of 0 choose the given one.
func (f *function) everyOrder(operands []int, evaluate func(i int)) {
	if len(operands) == 1 {
		evaluate(operands[0])
		return
	}
	first := f.hidden("order", syntax.Int(), f.pos)
	first.Range = &cfg.Range{Hi: num.Of(int64(len(operands) - 1))}
	f.step(&cfg.Edge{Kind: cfg.Havoc, Var: first, Text: first.Name + " := the operand that goes first"})
	var done flow
	for k, i := range operands {
		var others flow
		if k < len(operands)-1 {
			f.pending, others = f.fork(term.Eq(first.Term, term.Num(int64(k))), fmt.Sprintf("%s == %d", first.Name, k))
		}
		evaluate(i)
		f.everyOrder(slices.Delete(slices.Clone(operands), k, k+1), evaluate)
		done = append(done, f.leave()...)
		f.pending = others
	}
	f.pending = done
}
