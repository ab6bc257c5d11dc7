package c

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/c/syntax"
	"bicorn/internal/source"
)

// The condition of a probe is read as the body of a function that follows the program, whose
// parameters stand for the locals in scope. So it sees the typedefs and enums of the file.

// A site is a statement with a probe.
type site struct {
	probe  *cfg.Probe
	in     *syntax.Func
	stmt   *syntax.Stmt
	locals []*syntax.Var // in scope and named by the condition
	cond   *syntax.Expr
}

const claimPrefix = "__bicorn_claim"

// parse reads f, and the conditions of those probes that lie at its statements.
func parse(ctx context.Context, f *source.File, o Options) (*syntax.Unit, map[*syntax.Stmt][]*site, error) {
	unit, err := syntax.Parse(ctx, f, o.Options)
	if err == nil && o.Formula != nil {
		unit, err = parseWithAtoms(ctx, f, o, unit)
	}
	if err != nil || len(o.Probes) == 0 || o.Formula != nil {
		return unit, nil, err
	}
	sites := locate(unit, o.Probes)
	for _, s := range sites {
		if escapes(s.probe.Cond) {
			err = cmp.Or(err, s.reject(f, "it is not one expression"))
		}
	}
	// Each round either succeeds or gives one more probe its Fault.
	for err == nil {
		sites = slices.DeleteFunc(sites, func(s *site) bool { return s.probe.Fault != nil })
		o.Appendix = appendix(sites)
		unit, err = syntax.Parse(ctx, f, o.Options)
		bad, ok := errors.AsType[*source.Error](err)
		if !ok || bad.File != syntax.AppendixName {
			break
		}
		err = sites[min(bad.Pos.Line, len(sites))-1].reject(f, bad.Message)
	}
	if err != nil {
		return nil, nil, err
	}
	byStmt := map[*syntax.Stmt][]*site{}
	for i, s := range locate(unit, o.Probes) {
		claim := unit.Func(claimPrefix + strconv.Itoa(i))
		s.cond = claim.Body.List[0].Expr
		s.cond.Walk(func(e *syntax.Expr) {
			if k := slices.Index(claim.Params, e.Var); k >= 0 {
				e.Var = s.locals[k]
			}
		})
		byStmt[s.stmt] = append(byStmt[s.stmt], s)
	}
	return unit, byStmt, nil
}

// reject returns the error for a condition that cannot be read, or else notes it in a probe that is optional.
func (s *site) reject(f *source.File, why string) error {
	err := f.Rejectf(s.stmt.Pos, "the claim %q cannot be read: %s", s.probe.Cond, why)
	if s.probe.Optional {
		s.probe.Fault, err = err, nil
	}
	return err
}

// appendix returns a line with a function for each site.
func appendix(sites []*site) string {
	var b strings.Builder
	for i, s := range sites {
		cond := strings.Join(strings.Fields(s.probe.Cond), " ")
		params := make([]string, len(s.locals))
		for k, v := range s.locals {
			if params[k] = "void *" + v.Name; v.Type.IsInteger() {
				params[k] = v.Type.String() + " " + v.Name
			}
		}
		fmt.Fprintf(&b, "void %s%d(%s) { (%s); }\n", claimPrefix, i, strings.Join(params, ", "), cond)
	}
	return b.String()
}

// escapes reports whether cond could reach out of the parentheses that it is put in.
func escapes(cond string) bool {
	depth := 0
	for _, r := range strings.NewReplacer("'('", "", "')'", "").Replace(cond) {
		switch r {
		case '(':
			depth++
		case ')':
			depth--
		}
		if depth < 0 {
			return true
		}
	}
	return strings.ContainsAny(cond, `{};#"`) ||
		slices.ContainsFunc([]string{"/*", "//", "<%", "%>", "%:", "??"}, func(t string) bool { return strings.Contains(cond, t) })
}

// locate returns a site for each probe that has a statement.
func locate(unit *syntax.Unit, probes []*cfg.Probe) (sites []*site) {
	open := map[int][]*cfg.Probe{}
	for _, p := range probes {
		if p.Fault == nil {
			open[p.Pos.Line] = append(open[p.Pos.Line], p)
		}
	}
	identifier := regexp.MustCompile(`[\pL_$][\pL\pN_$]*`)
	for _, f := range unit.Funcs {
		if f.Body == nil || f.Included {
			continue
		}
		inScope(f.Body, f.Params, func(s *syntax.Stmt, visible []*syntax.Var) {
			place := func(p *cfg.Probe) bool {
				if s == f.Body || !fits(p, s) {
					return false
				}
				sites = append(sites, &site{probe: p, in: f, stmt: s, locals: named(visible, identifier.FindAllString(p.Cond, -1))})
				return true
			}
			for _, start := range starts(s) {
				open[start.Line] = slices.DeleteFunc(open[start.Line], place)
			}
		})
	}
	return sites
}

// starts returns the positions that stand for the point before s: a declaration also starts at its declarator.
func starts(s *syntax.Stmt) []source.Pos {
	if s.Kind == syntax.Declare {
		return []source.Pos{s.Pos, s.Var.Pos}
	}
	return []source.Pos{s.Pos}
}

func isLoop(s *syntax.Stmt) bool { return s.Kind == syntax.While || s.Kind == syntax.Do }

func fits(p *cfg.Probe, s *syntax.Stmt) bool {
	// The block that holds the first clause of a for statement starts where its loop does.
	wrapsLoop := s.Kind == syntax.Block && len(s.List) > 0 && isLoop(s.List[len(s.List)-1]) && s.List[len(s.List)-1].Pos == s.Pos
	switch {
	case p.Pos.Column != 0 && !slices.Contains(starts(s), p.Pos):
		return false
	case p.At == cfg.AtLoop:
		return isLoop(s)
	case p.At == cfg.BeforeStatement:
		return true
	}
	return !wrapsLoop && (p.Pos.Column != 0 || s.Kind != syntax.Block && s.Kind != syntax.Declare)
}

// named returns the innermost of the visible variables for each name that has one.
func named(visible []*syntax.Var, names []string) (found []*syntax.Var) {
	for _, v := range slices.Backward(visible) {
		if slices.Contains(names, v.Name) && !slices.ContainsFunc(found, func(w *syntax.Var) bool { return w.Name == v.Name }) {
			found = append(found, v)
		}
	}
	return found
}

// inScope visits s and the statements in it, each with the locals that are in scope there, outermost first.
func inScope(s *syntax.Stmt, visible []*syntax.Var, visit func(*syntax.Stmt, []*syntax.Var)) {
	if s == nil {
		return
	}
	visit(s, visible)
	inScope(s.Body, visible, visit)
	inScope(s.Else, visible, visit)
	if s.Kind != syntax.Block {
		return
	}
	visible = slices.Clip(visible)
	for _, inner := range s.List {
		if inScope(inner, visible, visit); inner.Kind == syntax.Declare {
			visible = append(visible, inner.Var)
		}
	}
}

// probed returns the functions that have probes. They are lowered, and as they stand, whether or not they are called.
func probed(sites map[*syntax.Stmt][]*site) map[*syntax.Func]bool {
	found := map[*syntax.Func]bool{}
	for _, list := range sites {
		found[list[0].in] = true
	}
	return found
}

// probe adds the checks of the probes at s: those before the condition of a loop, or else the others.
// A claim whose evaluation is undefined is false.
func (f *function) probe(s *syntax.Stmt, atCondition bool) {
	for _, site := range f.sites[s] {
		if atCondition != (isLoop(s) && site.probe.At != cfg.BeforeStatement) {
			continue
		}
		if !atCondition {
			f.begin(s.Pos)
		}
		cond, err := f.claimed(site.cond, !site.probe.Typed)
		if bad, ok := errors.AsType[*source.Error](err); ok {
			if err := site.reject(f.File, bad.Message); err != nil {
				f.refuse(err)
			}
			continue
		}
		pos := s.Pos
		if site.probe.Pos.Column != 0 {
			pos = site.probe.Pos
		}
		site.probe.Check = f.check(cfg.Claim, pos, cond, site.cond.String(), site.cond)
		site.probe.Check.Origin = source.Span{} // the condition is in no file
	}
}
