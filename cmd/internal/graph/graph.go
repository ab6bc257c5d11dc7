// Package graph presents a native analysis as the solved graph: a copy of each procedure for each
// of its contexts, with the state and the findings at every point.
package graph

import (
	"fmt"
	"slices"
	"strings"

	"bicorn/absint"
	"bicorn/cmd/internal/analysis"
	"bicorn/frontend/cfg"
	"bicorn/frontend/verdict"
)

// A Graph lists procedures in source order, and their points from the entry to the exit.
type Graph struct {
	Clusters []Cluster
	Edges    []Edge
}

// A Cluster is a procedure in one context.
type Cluster struct {
	absint.Activation
	ID, Label string
	Nodes     []Node
}

// A Node is a point in one context.
type Node struct {
	ID    string
	Point *cfg.Node
	// Status is unreachable; or proved, refuted or unknown for the checks here; or empty.
	Status   string
	State    string // empty if unreachable
	Findings []string
}

// An Edge joins two nodes by their IDs.
type Edge struct {
	From, To, Label string
	Kind            Kind
}

// A Kind tells the edges of a call from the others.
type Kind uint8

// The kinds of edge.
const (
	Step    Kind = iota // within a cluster; a call only if it is never made
	Enter               // from a call to the callee's entry
	Combine             // from the callee's exit to the point after the call
	Bypass              // from a call that is made to the point after it
)

// New returns the graph of r.
func New(r *absint.Result) *Graph {
	g := &Graph{}
	for _, f := range r.Program.Procs {
		inner := slices.DeleteFunc(slices.Clone(f.Nodes), func(n *cfg.Node) bool { return n == f.Entry || n == f.Exit })
		points := slices.Concat([]*cfg.Node{f.Entry}, inner, []*cfg.Node{f.Exit})
		for _, a := range r.Activations(f) {
			c := Cluster{Activation: a, ID: fmt.Sprintf("cluster_%s_ctx%d", f.Name, a.Index), Label: f.Name}
			if context := a.Context(); context.Kind != "unit" {
				c.Label += " " + context.String()
			}
			for _, n := range points {
				c.Nodes = append(c.Nodes, newNode(r.Program, a, n))
				g.addEdges(a, n)
			}
			g.Clusters = append(g.Clusters, c)
		}
	}
	return g
}

func nodeID(a absint.Activation, n *cfg.Node) string {
	return fmt.Sprintf("%s_%s_ctx%d", a.Proc.Name, n, a.Index)
}

func newNode(p *cfg.Program, a absint.Activation, n *cfg.Node) Node {
	node := Node{ID: nodeID(a, n), Point: n, State: a.State(n)}
	for _, c := range n.Checks {
		v := a.Verdict(c)
		if !c.Kind.IsDivisor() {
			node.Findings = append(node.Findings, fmt.Sprintf("check %s: %s", analysis.Condition(p, c), v))
			if node.Status == "" || node.Status == "proved" || v == verdict.Refuted {
				node.Status = strings.ToLower(string(v))
			}
		} else if d, found := analysis.Diagnose(c, v); found {
			node.Findings = append(node.Findings, d.Severity+": "+d.Message)
		}
	}
	if node.State == "" {
		node.Status = "unreachable"
	}
	return node
}

func (g *Graph) addEdges(a absint.Activation, n *cfg.Node) {
	callee, calls := a.Callee(n)
	for _, e := range n.Out {
		from, to := nodeID(a, n), nodeID(a, e.To)
		if !calls {
			g.Edges = append(g.Edges, Edge{from, to, e.Text, Step})
			continue
		}
		call := e.Text
		if _, value, assigns := strings.Cut(call, " := "); assigns && e.Var != nil {
			call = value
		}
		g.Edges = append(g.Edges,
			Edge{from, nodeID(callee, e.Callee.Entry), "enter " + call, Enter},
			Edge{nodeID(callee, e.Callee.Exit), to, "combine " + e.Text, Combine},
			Edge{from, to, "", Bypass})
	}
}

// lines returns the node's name and status, then its state and its findings.
func (n Node) lines() []string {
	lines := []string{n.Point.String()}
	if n.Status != "" {
		lines[0] += " [" + n.Status + "]"
	}
	if n.State != "" {
		lines = append(lines, n.State)
	}
	return append(lines, n.Findings...)
}
