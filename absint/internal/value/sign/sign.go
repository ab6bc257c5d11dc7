// Package sign is the domain of signs: negative, zero, positive and their convex unions.
package sign

import (
	"bicorn/absint/internal/domain"
	"bicorn/absint/internal/value"
	"bicorn/logic/num"
)

// New returns the domain.
func New(*domain.Setting) domain.Domain { return value.New(Scalars()) }

// Scalars returns the signs.
func Scalars() *value.Family {
	return &value.Family{Round: round, Text: text, Stops: []num.Int{num.Of(-1), num.Of(0), num.Of(1)}}
}

func round(f domain.Facts) (signs domain.Facts) {
	if f.HasLo && f.Lo.Sign() >= 0 {
		signs.Lo, signs.HasLo = num.Of(int64(f.Lo.Sign())), true
	}
	if f.HasHi && f.Hi.Sign() <= 0 {
		signs.Hi, signs.HasHi = num.Of(int64(f.Hi.Sign())), true
	}
	return signs
}

func text(f domain.Facts) string {
	switch {
	case f.HasLo && f.HasHi:
		return "0"
	case f.HasLo:
		return [...]string{"≥0", "+"}[f.Lo.Sign()]
	case f.HasHi:
		return [...]string{"≤0", "-"}[-f.Hi.Sign()]
	}
	return "⊤"
}
