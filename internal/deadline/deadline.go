// Package deadline holds work to a context where the work cannot watch it, as in one long step or a blocked read.
package deadline

import (
	"context"
	"errors"
)

// Run returns what work returns, or the error of ctx as soon as that ends. The work then runs on to its end
// unobserved, so it must not touch what the caller goes on to use.
func Run[T any](ctx context.Context, work func() (T, error)) (result T, err error) {
	type outcome struct {
		result T
		err    error
	}
	done := make(chan outcome, 1)
	go func() {
		result, err := work()
		done <- outcome{result, err}
	}()
	select {
	case o := <-done:
		return o.result, o.err
	case <-ctx.Done():
		return result, ctx.Err()
	}
}

// Reason returns "timeout" or "interrupted" for the error of a context, and "" for any other.
func Reason(err error) string {
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return "timeout"
	case errors.Is(err, context.Canceled):
		return "interrupted"
	}
	return ""
}
