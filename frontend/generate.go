package frontend

import (
	"bicorn/frontend/internal/c/sample"
	"bicorn/frontend/internal/random"
)

// Generate returns a random, well-formed VIMP program with loops, recursion, globals and
// checks, all of whose runs end. One release gives the same program for the same seed.
func Generate(seed uint64) string { return random.VIMP(seed) }

// GenerateC is Generate for C. Its programs mix all integer types, operators and statements, and
// in either data model no run has undefined behaviour or depends on the order of evaluation.
func GenerateC(seed uint64) string { return sample.Program(seed) }

// GenerateMemory is GenerateC for programs with arrays, structs, pointers, strings and the heap. A faulty one is the
// other of its seed with one line more, which ends in a comment that starts with FAULT. Some runs violate valid-memsafety there.
func GenerateMemory(seed uint64, faulty bool) string { return sample.Memory(seed, faulty) }
