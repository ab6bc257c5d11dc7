package encode

import (
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/logic/chc"
	"bicorn/logic/term"
)

// A block is the acyclic region from one cut point to the next ones. All its clauses share its body.
type block struct {
	source  *cfg.Node
	body    []chc.Atom
	initial []choice // if the source is the entry of main
	inputs  []choice // in an order that every run follows
	ranges  map[*term.Term]*cfg.Range
}

// A choice is a clause variable for a value that the run picks for v, if it takes the path.
type choice struct {
	v     *cfg.Var
	value *term.Term
	path  *path
	havoc *cfg.Edge // nil for an initial value. In an image it may be the Assign that stands for a Load, with any term as the value
}

// An origin places a clause in a block: after the given number of its inputs.
type origin struct {
	block  *block
	inputs int
}

// An executor runs one block symbolically.
type executor struct {
	*Encoding
	block    *block
	rank     []int        // the position of each node in its procedure's order
	olds     []*term.Term // the values of Program.Olds
	arrivals map[*cfg.Node][]state
	frontier []*cfg.Node // the keys of arrivals that have no predicate, latest first
	targets  []*cfg.Node // the other keys
}

func (e *Encoding) encodeBlock(source *cfg.Node, rank []int) {
	x := &executor{Encoding: e, block: &block{source: source}, rank: rank, arrivals: map[*cfg.Node][]state{}}
	x.visit(source, x.start(source))
	for len(x.frontier) > 0 {
		n := x.frontier[len(x.frontier)-1]
		x.frontier = x.frontier[:len(x.frontier)-1]
		x.visit(n, join(x.arrivals[n]))
		delete(x.arrivals, n)
	}
	for _, n := range x.targets {
		s := join(x.arrivals[n])
		args := slices.Clone(x.olds)
		for _, v := range x.Program.Signature(n)[len(args):] {
			args = append(args, x.value(n, s, v))
		}
		x.rule(s.path, n, args)
	}
}

func (x *executor) here() origin { return origin{x.block, len(x.block.inputs)} }

func (x *executor) rule(p *path, to *cfg.Node, args []*term.Term) {
	note := "from " + Describe(x.block.source) + " to " + Describe(to)
	x.Rules.Clauses = append(x.Rules.Clauses, x.clause(x.here(), p, &chc.Atom{Pred: x.Pred(to), Args: args}, note))
}

// start sets up the body of the block's clauses, and returns the state at its source.
func (x *executor) start(n *cfg.Node) state {
	given := map[*cfg.Var]*term.Term{}
	if pred := x.Pred(n); pred != nil {
		args, names := term.Copies(pred.Params), x.Program.Signature(n)
		x.block.body, x.olds = []chc.Atom{{Pred: pred, Args: args}}, args[:len(x.Program.Olds(n.Proc))]
		if n == n.Proc.Entry {
			names = x.Program.Inputs(n.Proc)
		}
		for i, v := range names {
			given[v] = args[i]
		}
	}
	var s state
	for _, v := range x.Program.Live(n) {
		value := given[v]
		if value == nil && v.Arbitrary {
			value = x.choose(&x.block.initial, v, nil, nil)
		} else if value == nil {
			value = term.Const(v.Init)
		}
		s.values = append(s.values, value)
	}
	return s
}

func (x *executor) choose(list *[]choice, v *cfg.Var, p *path, havoc *cfg.Edge) *term.Term {
	value := term.NewVar(v.Name, v.Term.Sort)
	*list = append(*list, choice{v, value, p, havoc})
	if v.Range != nil {
		if x.block.ranges == nil {
			x.block.ranges = map[*term.Term]*cfg.Range{}
		}
		x.block.ranges[value] = v.Range
	}
	return value
}

// value returns the value of v, which is live at n.
func (x *executor) value(n *cfg.Node, s state, v *cfg.Var) *term.Term {
	i, _ := slices.BinarySearchFunc(x.Program.Live(n), v, func(a, b *cfg.Var) int { return a.ID - b.ID })
	return s.values[i]
}

func (x *executor) visit(n *cfg.Node, s state) {
	eval := term.Substituter(func(v *term.Term) *term.Term { return x.value(n, s, x.Program.VarOf(v)) })
	for _, c := range n.Checks {
		id := x.Image.Check(c).ID
		x.sightings[id] = append(x.sightings[id], sighting{x.here(), s.path, eval(c.Cond)})
	}
	for _, e := range n.Out {
		p, written := s.path, map[*cfg.Var]*term.Term{}
		switch {
		case e.Kind == cfg.Assume:
			cond := eval(e.Expr)
			if cond == term.False {
				continue
			}
			p = p.and(cond)
		case e.Kind == cfg.Havoc:
			written[e.Var] = x.choose(&x.block.inputs, e.Var, p, e)
		case e.Kind == cfg.Call:
			x.call(e, eval, written)
		case e.Var != nil:
			if written[e.Var] = eval(e.Expr); x.Image.Input(e) != nil {
				x.block.inputs = append(x.block.inputs, choice{e.Var, written[e.Var], p, e})
			}
		}
		next := state{path: p, values: make([]*term.Term, len(x.Program.Live(e.To)))}
		for i, v := range x.Program.Live(e.To) {
			if next.values[i] = written[v]; next.values[i] == nil {
				next.values[i] = x.value(n, s, v)
			}
		}
		x.arrive(e.To, next)
	}
}

// call adds the rule that enters the callee, and continues the block from the callee's summary.
// A call is always the source of its block.
func (x *executor) call(e *cfg.Edge, eval func(*term.Term) *term.Term, written map[*cfg.Var]*term.Term) {
	f := e.Callee
	args := term.Map(eval, slices.Concat(e.Args, cfg.Terms(x.Program.Inputs(f)[len(e.Args):])))
	x.rule(nil, f.Entry, args)
	summary := chc.Atom{Pred: x.Pred(f.Exit), Args: slices.Clone(args)}
	var result *term.Term
	for _, v := range x.Program.Signature(f.Exit)[len(args):] {
		value := term.NewVar(v.Name, v.Term.Sort)
		summary.Args = append(summary.Args, value)
		if v == f.Result {
			value.Name, result = f.Name+"_result", value
		} else if v.Proc == nil {
			written[v] = value
		}
	}
	if e.Var != nil {
		written[e.Var] = result
	}
	x.block = &block{source: e.From, body: []chc.Atom{x.block.body[0], summary}}
}

func (x *executor) arrive(n *cfg.Node, s state) {
	if x.arrivals[n] = append(x.arrivals[n], s); len(x.arrivals[n]) > 1 {
		return
	}
	if x.Pred(n) != nil {
		x.targets = append(x.targets, n)
		return
	}
	i, _ := slices.BinarySearchFunc(x.frontier, n, func(a, b *cfg.Node) int { return x.rank[b.ID] - x.rank[a.ID] })
	x.frontier = slices.Insert(x.frontier, i, n)
}
