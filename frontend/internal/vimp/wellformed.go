package vimp

import (
	"fmt"
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/internal/source"
)

// The names that a program cannot define.
const (
	checkName  = "__voblint_check"
	assumeName = "__voblint_assume"
	nondetName = "__voblint_nondet_int"
)

// A builtin is either a value, which needs a target, or a statement, which cannot have one.
type builtin struct {
	arity   int
	isValue bool
}

var builtins = map[string]builtin{
	checkName: {1, false}, assumeName: {1, false},
	invariantName: {1, false}, requiresName: {1, false}, ensuresName: {1, false},
	nondetName: {0, true}, "min": {2, true}, "max": {2, true},
}

// A validator finds the first breach of VIMP's rules in a syntax tree.
type validator struct {
	file     *source.File
	globals  map[string]bool
	procs    map[string]*Proc
	lacking  map[*Proc]string // why a call of the procedure may yield no value
	err      error
	isInMain bool
}

func (v *validator) fail(err error) {
	if v.err == nil {
		v.err = err
	}
}

func (v *validator) rejectf(pos source.Pos, format string, args ...any) {
	v.fail(v.file.Rejectf(pos, format, args...))
}

func validate(f *source.File, tree *File) error {
	v := &validator{file: f, procs: map[string]*Proc{}, lacking: map[*Proc]string{}}
	v.findMain(tree)
	v.globals = v.distinct(tree.Globals, "global")
	for _, p := range tree.Procs {
		v.declare(p)
	}
	for _, p := range tree.Procs {
		v.isInMain = p.Name.Text == "main"
		v.block(&p.Body)
		v.hints(p, &p.Body, cfg.Requires, cfg.Ensures)
	}
	return v.err
}

func (v *validator) findMain(tree *File) {
	mains := slices.DeleteFunc(slices.Clone(tree.Procs), func(p *Proc) bool { return p.Name.Text != "main" })
	switch {
	case len(mains) == 0:
		v.fail(v.file.Syntaxf(at(tree.End.Pos), "the program has no 'fun main()'"))
	case len(mains) > 1:
		v.fail(v.file.Syntaxf(at(mains[1].Name.Pos), "main is defined twice, first at %s", at(mains[0].Name.Pos)))
	case len(mains[0].Params) > 0:
		v.fail(v.file.Syntaxf(at(mains[0].Params[0].Pos), "main takes no parameters"))
	}
}

func (v *validator) distinct(names []Name, what string) map[string]bool {
	seen := make(map[string]bool, len(names))
	for _, n := range names {
		if seen[n.Text] {
			v.rejectf(at(n.Pos), "the %s %s is listed twice", what, n.Text)
		} else if v.globals[n.Text] {
			v.rejectf(at(n.Pos), "the %s %s is named like a global", what, n.Text)
		}
		seen[n.Text] = true
	}
	return seen
}

func (v *validator) declare(p *Proc) {
	name, pos := p.Name.Text, at(p.Name.Pos)
	if _, isBuiltin := builtins[name]; isBuiltin {
		v.rejectf(pos, "the procedure %s is named like a built-in", name)
	}
	if first := v.procs[name]; first != nil {
		v.rejectf(pos, "the procedure %s is defined twice, first at %s", name, at(first.Name.Pos))
	}
	v.procs[name] = p
	v.distinct(p.Params, "parameter")
	if v.fallsThrough(p, &p.Body) && v.lacking[p] == "" {
		v.lacking[p] = "can reach its end without a return"
	}
}

// fallsThrough reports whether control can leave b at its end, and notes the bare returns that it reaches.
func (v *validator) fallsThrough(p *Proc, b *Block) bool {
	for _, s := range b.Stmts {
		if s.Return && s.Value == nil {
			v.lacking[p] = fmt.Sprintf("returns no value at %s", at(s.Pos))
		}
		falls := !s.Return && (s.If == nil || len(s.Else) == 0 || s.Else[len(s.Else)-1].If != nil)
		for _, inner := range s.blocks() {
			falls = v.fallsThrough(p, inner) || falls
		}
		if !falls {
			return false
		}
	}
	return true
}

// blocks returns the blocks directly inside s.
func (s *Stmt) blocks() []*Block {
	switch {
	case s.While != nil:
		return []*Block{&s.While.Body}
	case s.If == nil:
		return nil
	}
	blocks := []*Block{&s.If.Body}
	for _, e := range s.Else {
		if e.If != nil {
			blocks = append(blocks, &e.If.Body)
		} else {
			blocks = append(blocks, e.Body)
		}
	}
	return blocks
}

func (v *validator) block(b *Block) {
	for _, s := range b.Stmts {
		if s.Return && v.isInMain {
			v.rejectf(at(s.Pos), "main cannot return")
		}
		if s.Action != nil && s.Action.Callee != "" {
			v.call(s.Action)
		}
		for i := 1; i < len(s.Else); i++ {
			if s.Else[i-1].If == nil {
				v.fail(v.file.Syntaxf(at(s.Else[i].Pos), "this if already has an else"))
			}
		}
		for _, inner := range s.blocks() {
			v.block(inner)
		}
	}
}

func (v *validator) call(a *Action) {
	b, isBuiltin := builtins[a.Callee]
	callee, arity := v.procs[a.Callee], b.arity
	switch {
	case isBuiltin && !b.isValue && (a.Target != "" || len(a.Args) != arity):
		v.fail(v.file.Syntaxf(a.CalleePos, "%s is a statement: write %[1]s(condition);", a.Callee))
	case isBuiltin && b.isValue && a.Target == "":
		v.rejectf(a.CalleePos, "the built-in %s needs a target: write x = %[1]s(...);", a.Callee)
	case isBuiltin:
	case a.Callee == "main":
		v.rejectf(a.CalleePos, "main cannot be called")
	case callee == nil:
		v.rejectf(a.CalleePos, "the procedure %s is not defined", a.Callee)
	case a.Target != "" && v.lacking[callee] != "":
		v.rejectf(a.CalleePos, "the result of %s is assigned, but it %s", a.Callee, v.lacking[callee])
	default:
		arity = len(callee.Params)
	}
	if len(a.Args) != arity {
		v.rejectf(a.CalleePos, "wrong number of arguments: %s takes %d, not %d", a.Callee, arity, len(a.Args))
	}
}
