package schedule

import (
	"context"
	"sync"

	"bicorn/horn/internal/rewrite"
	"bicorn/horn/internal/translate"
	"bicorn/logic/chc"
	"bicorn/logic/term"
)

// A view is the clauses in one form in which engines take them, with what those engines have told each other.
type view struct {
	*rewrite.Rewriting
	theory term.Theory
	lemmas *chc.Lemmas
	// Unless it starts from the given clauses, a view simplifies the image of another one.
	source *view
	image  translate.Image
}

func newView(r *rewrite.Rewriting) *view {
	return &view{Rewriting: r, theory: r.System.Theory(), lemmas: &chc.Lemmas{}}
}

// simplify runs the passes that make a tidy system smaller. It does not inline the predicates that are pinned.
func simplify(ctx context.Context, r *rewrite.Rewriting, pinned func(*chc.Pred) bool) {
	r.Simplify(ctx, pinned)
	if r.SplitControl(ctx) {
		r.Simplify(ctx, pinned)
	}
	r.Unwrap(ctx)
	r.Tidy(ctx)
}

// translated returns the view of v's image under t, or nil if t does not apply.
func (s *scheduler) translated(ctx context.Context, v *view, t *translate.Translation) *view {
	if !v.theory.Has(t.From) {
		return nil
	}
	ctx, cancel := forRewriting(ctx)
	defer cancel()
	image := t.Translate(ctx, v.System, s.Z3)
	if image == nil {
		return nil
	}
	r := rewrite.New(image.System(), s.Z3)
	r.Tidy(ctx)
	r.DropUnused()
	if !t.Guesses { // a guess keeps the shape of its source, which is simple already
		simplify(ctx, r, func(*chc.Pred) bool { return false })
	}
	next := newView(r)
	next.source, next.image = v, image
	return next
}

// via returns the view at the end of t, which the first caller makes, or nil if t does not apply.
func (s *scheduler) via(ctx context.Context, t *translate.Translation) *view {
	if t == nil {
		return s.simple
	}
	once, _ := s.views.LoadOrStore(t, sync.OnceValue(func() *view {
		var source *view
		if t.Plain {
			source = s.plain
		}
		for after := t.After; source == nil; after = after.After {
			if source = s.via(ctx, after); after == nil {
				break
			}
		}
		v := s.translated(ctx, source, t)
		if v != nil && t.Shares && !s.NoInvariants {
			go v.share(ctx)
		}
		return v
	}))
	return once.(func() *view)()
}

// share passes each new invariant of v on to its source, until ctx ends.
func (v *view) share(ctx context.Context) {
	for version := 0; ; {
		select {
		case <-ctx.Done():
			return
		case <-v.lemmas.Newer(version):
		}
		var m chc.Model
		m, version = v.lemmas.Invariant()
		if m, err := v.toSource(ctx, m); err == nil {
			v.source.lemmas.AddInvariant(m)
		}
	}
}

// toSource carries a model of the rules of v back by one view.
func (v *view) toSource(ctx context.Context, m chc.Model) (chc.Model, error) {
	m, err := v.Invariant(ctx, m)
	if err != nil || v.source == nil {
		return m, err
	}
	return v.image.Model(ctx, m)
}

// answerToSource carries an answer about v back by one view.
func (v *view) answerToSource(ctx context.Context, a chc.Answer) (chc.Answer, error) {
	a, err := v.Back(ctx, a)
	switch {
	case err != nil || v.source == nil:
	case a.Status == chc.Sat:
		a.Model, err = v.image.Model(ctx, a.Model)
	default:
		a.Refutation, err = v.image.Derivation(ctx, a.Refutation)
	}
	return a, err
}

// back carries an answer about v back to the given clauses.
func (v *view) back(ctx context.Context, a chc.Answer) (_ chc.Answer, err error) {
	for ; v != nil && err == nil; v = v.source {
		a, err = v.answerToSource(ctx, a)
	}
	return a, err
}
