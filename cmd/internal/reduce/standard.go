package reduce

import (
	"context"
	"os/exec"
	"slices"

	"bicorn/internal/child"
)

// dialects are the options that make a compiler refuse all that is not in a dialect of C, the strictest first.
// The last two admit programs that rely on the built-in declarations of a verifier.
var dialects = [][]string{
	{"-std=c99", "-pedantic-errors"},
	{"-std=c11", "-pedantic-errors"},
	{"-std=gnu11", "-Werror=implicit", "-Werror=return-type"},
	{"-std=gnu11", "-Werror=implicit"},
	{"-std=c99", "-pedantic-errors", "-Wno-implicit-function-declaration"},
	{"-std=gnu11", "-Werror=implicit-int", "-Wno-implicit-function-declaration"},
}

// Dialect returns a test of whether the C file at path still compiles in the strictest dialect that it compiles in now.
// Our own parser is no such test, for it also takes old C, such as a declaration without a type.
// The test is nil if there is no compiler, or it does not take the file. Flags are the compiler's -I and -D.
func Dialect(ctx context.Context, path string, flags []string) func() bool {
	const maxOutput = 1 << 20
	for _, name := range []string{"cc", "gcc", "clang"} {
		if _, err := exec.LookPath(name); err != nil {
			continue
		}
		for _, dialect := range dialects {
			compiles := func() bool {
				_, err := child.Output(ctx, maxOutput, name, slices.Concat(dialect, flags, []string{"-fsyntax-only", path})...)
				return err == nil
			}
			if compiles() {
				return compiles
			}
		}
		break
	}
	return nil
}
