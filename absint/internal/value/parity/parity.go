// Package parity is the domain of even and odd.
package parity

import (
	"bicorn/absint/internal/domain"
	"bicorn/absint/internal/value"
	"bicorn/absint/internal/value/congruence"
	"bicorn/logic/num"
)

// New returns the domain.
func New(*domain.Setting) domain.Domain { return value.New(Scalars()) }

// Scalars returns the parities.
func Scalars() *value.Family { return &value.Family{Round: round, Text: congruence.Text} }

func round(f domain.Facts) domain.Facts {
	residue, modulus := f.Class()
	return domain.Congruent(residue, num.GCD(modulus, num.Of(2)))
}
