//go:build !unix

package child

import "os/exec"

func isolate(*exec.Cmd) {}

func guard(int) (release func()) { return func() {} }

// Sweep does nothing on a system without process groups.
func Sweep() {}
