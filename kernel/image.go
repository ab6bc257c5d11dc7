package kernel

import (
	"context"
	"errors"
	"slices"

	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/kernel/encode"
	"bicorn/logic/chc"
	"bicorn/logic/num"
)

// ErrSpurious says that a run of the image of a program is no run of the program.
var ErrSpurious = errors.New("a proof would need to know more of memory or of floating-point numbers than the clauses say, and no run was found")

// Gave reports whether the proof of v rests on the model of l.
func (l *Ledger) Gave(v Verdict) bool { return v.proof != nil && v.proof.ledger == l }

// A split is the claims on which an image rests, of which the first few have been checked.
type split struct {
	claims  []*chc.Clause
	checked int
}

// Sliced returns an empty ledger for the slice of the image of l on which some checks depend. It need not check the claims again.
func (l *Ledger) Sliced(wanted func(*cfg.Check) bool) (*Ledger, *encode.Encoding) {
	e := encode.New(l.encoding.Image.Slice(wanted), false, true)
	next := NewLedger(e)
	next.split, next.Checker.abstracted = l.split, l.Checker.abstracted
	return next, e
}

// CheckImage returns nil once all claims hold. After a time-out it goes on where it has stopped.
func (l *Ledger) CheckImage() error {
	s := &l.split
	if s.claims == nil {
		s.claims = append([]*chc.Clause{}, l.encoding.Image.Claims()...)
	}
	for claims := range slices.Chunk(s.claims[s.checked:], 256) {
		if err := l.Checker.Check(claims, nil, nil); err != nil {
			return err
		}
		s.checked += len(claims)
	}
	return nil
}

// follow answers q with the run of the source that takes the inputs of a refutation of its image, if that run answers q.
func (l *Ledger) follow(ctx context.Context, q Question, d *chc.Derivation) (Verdict, *Execution, error) {
	inputs, err := l.encoding.Inputs(ctx, d)
	if err != nil {
		return Verdict{}, nil, err
	}
	if q.Check == nil {
		return Verdict{}, nil, ErrSpurious
	}
	values := map[*cfg.Node][]num.Int{} // for each time that the run is there
	for _, input := range inputs {
		values[input.Edge.From] = append(values[input.Edge.From], input.Value)
	}
	var next num.Int
	source := l.encoding.Image.Source
	x := Runner(source)(ctx, frontend.RunOptions{
		Choices: cfg.Choices{Initial: l.encoding.Initial(d)}, MaxSteps: maxReplay, Until: q.Check,
		Observe: func(_ *cfg.Edge, m *frontend.Machine) bool {
			if left := values[m.Node()]; len(left) > 0 {
				next, values[m.Node()] = left[0], left[1:]
			} else {
				next = num.Int{}
			}
			return true
		},
		Draw: func(v *cfg.Var) num.Int {
			if !v.Range.Has(next) {
				return v.Range.Lo
			}
			return next
		},
	})
	if x.Verdict(q.Check, q.Goal).run == nil {
		return Verdict{}, x, ErrSpurious
	}
	v, x := Replay(ctx, source, q, x.outcome.Choices, maxReplay)
	return v, x, nil
}
