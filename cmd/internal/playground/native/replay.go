package native

import (
	"strings"
	"unicode/utf8"

	"bicorn/absint"
	"bicorn/cmd/internal/analysis"
	"bicorn/frontend/cfg"
)

// maxTraceBytes bounds the JSON Lines of a replay.
const maxTraceBytes = 8 << 20

// A replay is the trace of a solve in both its long forms, with the graph of its unknowns.
type replay struct {
	JSONLines string `json:"jsonl"`
	Verbose   string `json:"verbose"` // line i tells step i
	// Graph has the unknowns of abandoned contexts too. The state of a node is the longest that it had.
	Graph     *drawing `json:"graph"`
	Truncated bool     `json:"truncated,omitempty"`
	Solver    string   `json:"solver"`
	// Descents lists the steps, from 1, at which a value becomes smaller.
	Descents []int `json:"descents"`
}

type recorder struct {
	replay
	jsonl, verbose strings.Builder
	tracers        []analysis.Tracer
	points         map[string]*cfg.Node
	procs          map[string]*cfg.Proc
	nodes          map[string]int
	clusters       map[cluster]int
	steps          int
	linked         map[[2]string]bool
}

// newRecorder returns one for the solve of an image, whose points the unknowns are.
func newRecorder(image *cfg.Program, config absint.Config) *recorder {
	resolved, _ := config.Resolve() // the analysis reports a bad configuration
	r := &recorder{
		replay: replay{Graph: newDrawing(), Solver: resolved.Solver, Descents: []int{}}, points: map[string]*cfg.Node{}, procs: map[string]*cfg.Proc{},
		nodes: map[string]int{}, clusters: map[cluster]int{}, linked: map[[2]string]bool{},
	}
	verbose, _ := analysis.Verbose(&r.verbose) // only the name of a subsystem can be wrong
	r.tracers = []analysis.Tracer{analysis.JSONLines(&r.jsonl, image.File.Name, config), verbose}
	for _, n := range image.Nodes {
		r.points[n.String()], r.procs[n.Proc.Name] = n, n.Proc
	}
	return r
}

func (r *recorder) step(e absint.Event) {
	if r.Truncated = r.jsonl.Len() > maxTraceBytes; r.Truncated {
		return
	}
	r.steps++
	for _, t := range r.tracers {
		t.Step(e)
	}
	r.meet(e.Current)
	switch n := r.meet(e.Unknown); e.Kind {
	case "update_local", "update_global":
		if value := e.Value(); utf8.RuneCountInString(value) > utf8.RuneCountInString(n.State) {
			n.State = value
		}
		if e.Descends() {
			r.Descents = append(r.Descents, r.steps)
		}
	case "add_infl":
		r.link(e.Unknown, e.Current)
	case "side":
		r.link(e.Current, e.Unknown)
	}
}

// meet returns the node of u, which it adds if it is new.
func (r *recorder) meet(u absint.Unknown) *node {
	id, d := u.String(), r.Graph
	if i, known := r.nodes[id]; known {
		return &d.Nodes[i]
	}
	n, proc := node{ID: id, Unknown: &u, Cluster: -1, Point: id, State: "⊥"}, r.procs[u.Procedure]
	if at := r.points[u.Node]; at != nil {
		n.Pos, n.Point, proc = at.Pos, u.Node, at.Proc
	} else if proc != nil {
		n.Pos, n.Point = proc.Pos, "seed"
	}
	if proc != nil {
		c := clusterOf(proc.Name, u.Context)
		if _, known := r.clusters[c]; !known {
			r.clusters[c], d.Clusters = len(d.Clusters), append(d.Clusters, c)
		}
		n.Cluster = r.clusters[c]
	}
	r.nodes[id], d.Nodes = len(d.Nodes), append(d.Nodes, n)
	return &d.Nodes[len(d.Nodes)-1]
}

// link draws that a value flows between two unknowns.
func (r *recorder) link(from, to absint.Unknown) {
	ends := [2]string{from.String(), to.String()}
	if r.linked[ends] {
		return
	}
	r.linked[ends] = true
	e := edge{From: ends[0], To: ends[1], Across: true}
	if at := r.points[from.Node]; at != nil {
		for _, out := range at.Out {
			if out.To == r.points[to.Node] {
				e.Label, e.Across = out.Text, false
			}
		}
	}
	r.Graph.Edges = append(r.Graph.Edges, e)
}

func (r *recorder) end(result *absint.Result) *replay {
	if r.Truncated {
		result = nil // so the last line says that the lines before it do not solve the equations
		r.verbose.WriteString("%%% cut: the trace stops here, before the solve does; bicorn analyze --trace prints all of it\n")
	}
	for _, t := range r.tracers {
		t.End(result)
	}
	r.JSONLines, r.Verbose = r.jsonl.String(), r.verbose.String()
	return &r.replay
}
