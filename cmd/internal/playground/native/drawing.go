package native

import (
	"bicorn/absint"
	"bicorn/cmd/internal/graph"
	"bicorn/frontend/cfg"
	"bicorn/internal/source"
)

// The bounds on the states that one answer holds, and on their live variables in all.
const (
	maxNodes  = 20_000
	maxValues = 500_000
)

// A drawing is a graph for the page to lay out.
type drawing struct {
	Clusters []cluster `json:"clusters"`
	Nodes    []node    `json:"nodes"`
	Edges    []edge    `json:"edges"`
	Omitted  int       `json:"omitted,omitempty"` // the number of nodes, if they are too many to send
}

type cluster struct {
	Procedure string `json:"procedure"`
	Context   string `json:"context"`
}

type node struct {
	source.Pos
	ID        string          `json:"id"`
	Unknown   *absint.Unknown `json:"unknown,omitempty"`
	Cluster   int             `json:"cluster"` // -1 for none
	Point     string          `json:"point"`
	Statement bool            `json:"statement,omitempty"`
	Status    string          `json:"status,omitempty"`
	State     string          `json:"state"`
}

type edge struct {
	From   string `json:"from"`
	To     string `json:"to"`
	Label  string `json:"label"`
	Across bool   `json:"across,omitempty"` // it is no step within a procedure
}

func newDrawing() *drawing { return &drawing{Clusters: []cluster{}, Nodes: []node{}, Edges: []edge{}} }

func clusterOf(procedure string, context absint.Context) cluster {
	if context.Kind == "unit" {
		return cluster{Procedure: procedure}
	}
	return cluster{procedure, context.String()}
}

func solvedGraph(r *absint.Result) *drawing {
	d, size, values := newDrawing(), 0, 0
	for _, f := range r.Program.Procs {
		contexts := len(r.Activations(f))
		for _, n := range f.Nodes {
			size, values = size+contexts, values+contexts*len(r.Program.Live(n))
		}
	}
	if size > maxNodes || values > maxValues {
		d.Omitted = size
		return d
	}
	solved := graph.New(r)
	for i, c := range solved.Clusters {
		d.Clusters = append(d.Clusters, clusterOf(c.Proc.Name, c.Context()))
		for _, n := range c.Nodes {
			at := n.Point
			shown := at.Is(cfg.Statement|cfg.SourceLoop) || at == c.Proc.Exit
			d.Nodes = append(d.Nodes, node{Pos: at.Pos, ID: n.ID, Cluster: i, Point: at.String(), Statement: shown, Status: n.Status, State: n.State})
		}
	}
	for _, e := range solved.Edges {
		d.Edges = append(d.Edges, edge{e.From, e.To, e.Label, e.Kind == graph.Enter || e.Kind == graph.Combine})
	}
	return d
}
