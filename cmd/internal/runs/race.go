package runs

import (
	"fmt"

	"bicorn/cmd/internal/terminal"
	"bicorn/frontend/cfg"
	"bicorn/frontend/verdict"
	"bicorn/internal/source"
)

// An Access is one of the two in a data race.
type Access struct {
	source.Pos
	Variable string `json:"variable"`
	Kind     string `json:"kind"`
	Thread   int    `json:"thread"`
}

// KindOf returns "write" for a store, and else "read".
func KindOf(stores bool) string {
	if stores {
		return "write"
	}
	return "read"
}

// Accesses describes the edges that two threads are about to take.
func Accesses(p *cfg.Program, threads [2]int, edges [2]*cfg.Edge) (accesses [2]Access) {
	for i, e := range edges {
		v, stores := p.Access(e)
		accesses[i] = Access{e.Pos, v.Name, KindOf(stores), threads[i]}
	}
	return accesses
}

func (a Access) String() string { return fmt.Sprintf("%s at %s by thread %d", a.Kind, a.Pos, a.Thread) }

func (r *Report) printRace(out terminal.Printer) {
	a, b := r.Race[0], r.Race[1]
	out.Printf("%s:%s: %s: data race on %s: %s, and %s\n", r.File, a.Pos, out.Paint(terminal.Bad, string(verdict.Violated)), a.Variable, a, b)
	out.Quote(r.file, a.Pos)
	out.Quote(r.file, b.Pos)
}
