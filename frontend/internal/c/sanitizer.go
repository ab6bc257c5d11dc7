package c

import (
	"fmt"

	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/interp"
	"bicorn/logic/num"
)

// This file chooses the sanitizers of gcc under which a harness fails, and says when there is none.

// redZone is the least number of bytes around an object that AddressSanitizer guards.
const redZone = 16

// A fault is the last check that a run fails.
type fault struct {
	*cfg.Check
	isFar bool // it is an access beyond the red zone of its object
}

func (f fault) is(kind cfg.CheckKind) bool { return f.Check != nil && f.Kind == kind }

func (h *harness) watchChecks(m *interp.Machine) {
	for _, c := range m.Node().Checks {
		if c.Kind.IsDivisor() || !m.Eval(c.Cond).IsZero() {
			continue
		}
		if h.fault = (fault{Check: c}); c.Kind == cfg.ValidAccess && c.Subject != nil {
			at := m.Pointer(c.Subject.At)
			h.fault.isFar = at.Object != 0 && (at.Offset.Less(num.Of(-redZone)) || !at.Offset.Less(m.Memory().Object(at.Object).Size.Add(num.Of(redZone))))
		}
	}
}

// hasPointers reports whether the program has objects or accesses. It may have either without the other.
func (h *harness) hasPointers() bool { return h.UsesMemory || len(h.Sites) > 0 }

func (h *harness) guardsAddresses() bool {
	return h.hasPointers() && (h.checks(cfg.ValidAccess) || h.checks(cfg.NoLeak))
}

// sanitizers returns their options for gcc.
func (h *harness) sanitizers() (options string) {
	if h.guardsAddresses() {
		options += " -fsanitize=address"
	}
	if h.checksOverflow() || h.checks(cfg.Convertible) {
		options += " -fsanitize=undefined,float-cast-overflow -fno-sanitize-recover"
	}
	switch {
	case h.fault.is(cfg.InBounds): // also the last member of a struct
		options += " -fsanitize=bounds-strict"
	case h.fault.is(cfg.SameObject):
		options += " -fsanitize=pointer-compare,pointer-subtract"
	case h.fault.is(cfg.NoOverlap): // gcc would copy a constant length itself
		options += " -fno-builtin"
	}
	return options
}

// setUpSanitizers writes their options for the run.
func (h *harness) setUpSanitizers() {
	switch f := h.fault; {
	case f.is(cfg.Initialised):
		h.caveat("no sanitizer of gcc sees the uninitialised read at %s", f.Pos)
	case f.is(cfg.Defined):
		h.caveat("gcc's sanitizers may not see what is undefined at %s", f.Pos)
	case f.isFar:
		h.caveat("the access at %s is so far from its object that the sanitizer may take it for one to another", f.Pos)
	}
	if !h.guardsAddresses() {
		return
	}
	leaks, roots := h.checks(cfg.NoLeak) || h.checks(cfg.NoneLost), "use_stacks=0:use_registers=0"
	if h.checks(cfg.NoLeak) {
		roots += ":use_globals=0"
	}
	fmt.Fprintf(&h.after, `const char *__asan_default_options(void) {
  return "detect_stack_use_after_return=1:detect_invalid_pointer_pairs=2:allocator_may_return_null=1:detect_leaks=%d";
}
const char *__lsan_default_options(void) { return %q; }
`, num.OfBool(leaks).Sign(), roots)
}
