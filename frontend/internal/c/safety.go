package c

import (
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/c/library"
	"bicorn/frontend/internal/c/syntax"
	"bicorn/frontend/property"
	"bicorn/logic/term"
)

// checks reports whether the property that is asked has checks of a kind.
func (l *lowering) checks(kind cfg.CheckKind) bool {
	switch l.Options.Property {
	case property.MemSafety:
		return kind == cfg.ValidAccess || kind == cfg.ValidFree || kind == cfg.NoneLost
	case property.MemCleanup:
		return kind == cfg.NoLeak
	case property.NoUB:
		return kind != cfg.NoLeak && kind != cfg.NoneLost
	}
	return kind == cfg.Overflow && l.asks(property.NoOverflow)
}

// guardFor gives, for a kind of check, the guard that stands in where it is not asked for and what the report then says.
// A kind that is missing needs none, since the run can go on as it does on a machine.
var guardFor = map[cfg.CheckKind]struct {
	kind       cfg.GuardKind
	assumption string
}{
	cfg.ValidAccess:  {cfg.Accessible, "every access to memory is valid"},
	cfg.ValidFree:    {cfg.Freeable, "only live blocks are freed"},
	cfg.SameObject:   {cfg.Comparable, "pointers that are subtracted or ordered point into one object"},
	cfg.Convertible:  {cfg.Representable, "a floating-point number fits the integer type that it is converted to"},
	cfg.ValidShift:   {kind: cfg.ShiftAmount},
	cfg.ValidDivisor: {cfg.NonzeroDiv, "no divisor is zero"},
	cfg.Defined:      {cfg.Permitted, "the C library is used, and arrays are declared, as the standard demands"},
}

// demand says that the operation e needs ok: by a check of the given kind if the property has those, and else by a guard.
func (f *function) demand(kind cfg.CheckKind, e *syntax.Expr, ok *term.Term, subject *cfg.Mem) {
	guard, isGuarded := guardFor[kind]
	switch {
	case ok == term.True || f.caller != nil && kind == cfg.SameObject: // a model has only walked along one
		return
	case f.caller != nil && f.caller.Op == syntax.Known: // no call of the program, but the making of argv
		return
	case f.checks(kind) && !f.quiet:
		c := f.check(kind, e.Pos, term.Implies(term.And(f.when...), ok), e.Brief(), e)
		if c.Subject = subject; kind == cfg.Defined {
			c.Text += " is undefined"
		}
		guard.kind = checked
	case !isGuarded:
		return
	case guard.assumption != "" && !f.quiet:
		f.assumption(guard.assumption)
	}
	f.require(guard.kind, e, ok)
	f.guards[len(f.guards)-1].Subject = subject
}

// access demands that so many bytes at a place may be read, or written.
func (f *function) access(p place, length *term.Term, writes bool) {
	if p.inside || length.Is(0) {
		return
	}
	f.excludeStray(p.e, p.at)
	query, subject := &cfg.Mem{Op: cfg.Readable, At: cfg.Pointer{Object: p.at.Object}}, &cfg.Mem{Op: cfg.Load, At: p.at, Length: length}
	if writes {
		query.Op, subject.Op = cfg.Writable, cfg.Store
	}
	size := term.Num(0)
	if o := f.named[p.at.Object]; o == nil && !p.at.Object.Is(0) {
		size = f.ask(p.e, query)
	} else if o != nil && (!writes || !o.site.ReadOnly) {
		size = o.size
	}
	ok := term.And(term.Le(term.Num(0), p.at.Offset), term.Le(term.Add(p.at.Offset, length), size))
	f.demand(cfg.ValidAccess, p.e, term.Or(term.Eq(length, term.Num(0)), ok), subject)
}

// demandNonNull demands that a function of the library gets no null pointer for a row of bytes that is empty (C11 7.24.1).
// For any other row the access shows that.
func (f *function) demandNonNull(e *syntax.Expr, args []value) {
	length := library.LengthOf(plainName(e.Func))
	if length < 0 || length >= len(args) || f.caller != nil || !f.checks(cfg.Defined) {
		return
	}
	given := term.True
	for _, v := range args[:length] {
		if v.object != nil && f.named[v.object] == nil {
			given = term.And(given, f.holds(v))
		}
	}
	f.demand(cfg.Defined, e, term.Or(f.holds(args[length]), given), nil)
}

// demandInitialised demands that a cell has been written.
func (f *function) demandInitialised(p place, c cfg.Cell) {
	if o := f.named[p.at.Object]; f.checks(cfg.Initialised) && (o == nil || o.site.Storage != cfg.Static) {
		query := &cfg.Mem{Op: cfg.IsInitialised, At: p.at, Cell: c}
		f.demand(cfg.Initialised, p.e, term.AsBool(f.ask(p.e, query)), query)
	}
}

// tracks reports whether the property has checks of a kind about blocks, and the program may have blocks.
func (l *lowering) tracks(kind cfg.CheckKind) bool { return l.allocates && l.checks(kind) }

// findAllocations sets allocates.
func (l *lowering) findAllocations() {
	if !l.checks(cfg.NoLeak) && !l.checks(cfg.NoneLost) {
		return
	}
	seen := map[*syntax.Func]bool{}
	for work := []*syntax.Func{l.entry}; len(work) > 0; work = work[1:] {
		if g := l.definition(work[0]); !seen[g] {
			seen[g], work = true, append(work, g.Calls...)
			l.allocates = l.allocates || g.Body == nil && slices.Contains([]string{"malloc", "calloc"}, plainName(g))
		}
	}
}

// demandTracked demands that no block is lost. A block stays lost, so it is enough to ask on each cycle and where a run ends.
func (f *function) demandTracked(text string) {
	f.demandOfBlocks(cfg.NoneLost, cfg.Lost, text)
}

// demandAtEnd demands what must hold of the blocks where a run ends. If it ends for good, no edge follows.
func (f *function) demandAtEnd(text string) {
	f.demandOfBlocks(cfg.NoLeak, cfg.Blocks, text)
	f.demandOfBlocks(cfg.NoneLost, cfg.LostAtEnd, text)
}

func (f *function) demandOfBlocks(kind cfg.CheckKind, op cfg.MemOp, text string) {
	if f.tracks(kind) && f.caller == nil {
		here, query := &syntax.Expr{Op: syntax.Known, Pos: f.pos, Token: text}, &cfg.Mem{Op: op}
		f.demand(kind, here, term.Eq(f.ask(here, query), term.Num(0)), query)
	}
}

// end ends the run at a call such as exit.
func (f *function) end(e *syntax.Expr) {
	f.demandAtEnd(e.Brief())
	f.flush()
	f.node().Marks |= cfg.End
	f.halt()
}
