package testenv

import (
	"context"
	"testing"
)

// Fuel returns a context that ends once it has been asked so many times, so that no result depends on the machine's speed.
func Fuel(t *testing.T, times int) context.Context {
	t.Helper()
	return &fuel{t.Context(), times}
}

type fuel struct {
	context.Context
	left int
}

func (f *fuel) Err() error {
	if f.left--; f.left < 0 {
		return context.DeadlineExceeded
	}
	return nil
}
