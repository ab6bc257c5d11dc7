package lsp

import (
	"context"
	"maps"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"bicorn/cmd/internal/analysis"
	"bicorn/cmd/internal/terminal"
	"bicorn/frontend/cfg"
	"bicorn/logic/term"
)

func (s *server) inlayHints(params *protocol.InlayHintParams) (any, error) {
	d := s.documents[params.TextDocument.URI]
	if d == nil {
		return nil, nil
	}
	r, stage := d.run, d.run.checked
	if s.refreshes { // so it will ask again when there is more
		stage = r.analysed
	}
	return later(func(ctx context.Context) (any, error) {
		if err := r.await(ctx, stage); err != nil {
			return nil, err
		}
		return r.inlayHints(int(params.Range.Start.Line)+1, int(params.Range.End.Line)+1), nil
	}), nil
}

// inlayHints returns, for some lines, the invariants of loops and a mark where all checks of operations hold.
func (r *run) inlayHints(first, last int) []protocol.InlayHint {
	r.mu.Lock()
	defer r.mu.Unlock()
	hints := []protocol.InlayHint{}
	add := func(line int, label, tooltip string) {
		if first <= line && line <= last {
			hints = append(hints, protocol.InlayHint{
				Position: r.endOfLine(line), Label: protocol.String(text(terminal.Plain(label))), Tooltip: protocol.String(text(tooltip)), PaddingLeft: new(true),
			})
		}
	}
	if len(r.reports) == 0 {
		return hints
	}
	invariants := r.invariants()
	for _, line := range slices.Sorted(maps.Keys(invariants)) {
		add(line, "invariant: "+invariants[line], invariants[line])
	}
	routine, open := map[int]analysis.Routine{}, map[int]bool{}
	for _, c := range r.verification().Checks {
		switch {
		case c.Shown().File != r.Name:
		case !c.Verdict.Holds():
			open[c.Line] = true
		case !c.IsRoutine(c.Verdict):
		case routine[c.Line] == nil:
			routine[c.Line] = analysis.Routine{c.Kind: 1}
		default:
			routine[c.Line][c.Kind]++
		}
	}
	for _, line := range slices.Sorted(maps.Keys(routine)) {
		if !open[line] {
			add(line, "✓", routine[line].String())
		}
	}
	return hints
}

// invariants returns, by line, what holds whenever a run from some entry is at the head of the line's first loop.
func (r *run) invariants() map[int]string {
	cases, taken := map[int][]string{}, map[string]bool{}
	for i, p := range r.job.Programs {
		if taken[p.Entry] || r.natives[i] == nil {
			continue
		}
		taken[p.Entry] = true
		lines := map[int]bool{}
		for _, n := range p.Nodes {
			if n.Is(cfg.SourceLoop) && !n.Proc.Model && !lines[n.Pos.Line] && n.Pos.Elsewhere == nil {
				known := []*term.Term{r.natives[i].LiveCondition(n)}
				for _, checked := range r.reports[i].Invariants(n) {
					known = append(known, checked.Term)
				}
				lines[n.Pos.Line], cases[n.Pos.Line] = true, analysis.Union(cases[n.Pos.Line], []string{spell(p, term.And(known...))})
			}
		}
	}
	invariants := map[int]string{}
	for line, all := range cases {
		if !slices.Contains(all, "true") {
			invariants[line] = strings.Join(all, " || ")
		}
	}
	return invariants
}

// spell returns those conjuncts of an invariant that speak only of integers which the source names.
func spell(p *cfg.Program, invariant *term.Term) string {
	conjuncts := slices.DeleteFunc(term.Conjuncts(invariant), func(t *term.Term) bool {
		return slices.ContainsFunc(term.Vars(t), func(t *term.Term) bool {
			v := p.VarOf(t)
			return v == nil || v.Hidden || v.IsObject || v.Type != nil
		})
	})
	return term.Format(term.And(conjuncts...), func(t *term.Term) string { return analysis.NameOf(p.VarOf(t)) })
}
