package libc

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"bicorn/frontend/internal/c/ctype"
)

// A unit reads the headers of one C library: ours, or else all of an installed one. Two would not agree on their inner parts.

// Overlay returns the built-in headers that go with an installed library: those that a compiler brings,
// and wrappers that take away the macros which would get round our models.
func Overlay() fs.FS { return overlay{} }

type overlay struct{}

var ofCompiler = set("{float,goblint,iso646,stdalign,stdarg,stdatomic,stdbool,stddef,stdnoreturn,tgmath}.h bits/integer_limits.h")

func (overlay) Open(name string) (fs.File, error) {
	if ofCompiler()[name] {
		return include.Open("include/" + name)
	}
	return include.Open("overlay/" + name)
}

// Interior reports whether a header is an inner part of a C library, so that what includes it belongs to that library.
func (GCC) Interior(name string) bool {
	return slices.Contains([]string{"features.h", "sys/cdefs.h", "_ansi.h", "newlib.h", "sys/config.h", "sys/_types.h"}, name) ||
		strings.HasPrefix(name, "bits/") || strings.HasPrefix(name, "machine/")
}

// HoldsLibrary reports whether a folder has the headers of a C library.
func HoldsLibrary(dir string) bool {
	has := func(name string) bool {
		_, err := os.Stat(filepath.Join(dir, name))
		return err == nil
	}
	return has("stdio.h") && slices.ContainsFunc([]string{"features.h", "newlib.h", "picolibc.h", "avr"}, has)
}

// installed has the folders in which Debian and its kin keep each target's C library, in the order of gcc's search.
var installed = map[string]string{
	ctype.AMD64.Name:   "/usr/x86_64-linux-gnu/include /usr/include/x86_64-linux-gnu",
	ctype.I386.Name:    "/usr/i686-linux-gnu/include /usr/include/i386-linux-gnu /usr/include/x86_64-linux-gnu",
	ctype.AArch64.Name: "/usr/aarch64-linux-gnu/include /usr/include/aarch64-linux-gnu",
	ctype.Arm.Name:     "/usr/lib/arm-none-eabi/include /usr/arm-none-eabi/include",
	ctype.RISCV32.Name: "/usr/lib/picolibc/riscv64-unknown-elf/include /usr/riscv32-unknown-elf/include",
	ctype.RISCV64.Name: "/usr/riscv64-linux-gnu/include /usr/include/riscv64-linux-gnu",
	ctype.AVR.Name:     "/usr/lib/avr/include /usr/avr/include",
	ctype.MSP430.Name:  "/usr/msp430/include /usr/msp430-elf/include",
}

// SystemDirs returns the folders of the machine that have headers for a target. Last come gcc's own, such as cpuid.h.
func SystemDirs(m *ctype.Target) []string {
	dirs := append(strings.Fields(installed[m.Name]), "/usr/local/include", "/usr/include")
	if m.IsX86() {
		own, _ := filepath.Glob("/usr/lib/gcc/x86_64-*/*/include") // the pattern is valid
		dirs = append(dirs, own...)
	}
	return dirs
}
