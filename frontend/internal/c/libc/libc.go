// Package libc is what a program finds in a compiler and its C library before it includes a file of its own:
// the predefined macros, the built-in functions and attributes, and the standard headers.
//
// All are those of gcc 12 with the GNU C library on Linux, in their default dialect, and are tested against them.
// The headers only declare. What a function does is for the lowering to say.
package libc

import (
	"embed"
	"io/fs"
)

//go:embed include overlay
var include embed.FS

// Headers returns the built-in headers.
func Headers() fs.FS {
	headers, _ := fs.Sub(include, "include") // it fails only for an invalid name
	return headers
}

// Builtins is C that declares the functions which gcc knows without a declaration.
// One that has the type of a library function is declared only as that, without the prefix __builtin_.
//
//go:embed builtins.h
var Builtins string
