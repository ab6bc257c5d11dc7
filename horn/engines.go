package horn

import (
	"time"

	"bicorn/horn/internal/bmc"
	"bicorn/horn/internal/cegar"
	"bicorn/horn/internal/cells"
	"bicorn/horn/internal/enumerate"
	"bicorn/horn/internal/explicit"
	"bicorn/horn/internal/external"
	"bicorn/horn/internal/houdini"
	"bicorn/horn/internal/induct"
	"bicorn/horn/internal/kind"
	"bicorn/horn/internal/quantified"
	"bicorn/horn/internal/schedule"
	"bicorn/horn/internal/spacer"
	"bicorn/horn/internal/sweep"
	"bicorn/horn/internal/translate"
	"bicorn/logic/chc"
	"bicorn/logic/term"
)

// slots is the default schedule, which follows the caller's engines. An engine's first line also enrols it
// for SolveOptions.Engines. Our own engines answer quickly or hardly ever, whereas Spacer gains from every second.
var slots = []schedule.Slot{
	{Engine: spacer.Engine{Global: true}, Start: 20 * time.Millisecond, Turn: 2500 * time.Millisecond},
	{Engine: houdini.Engine{}, Start: 60 * time.Millisecond, Turn: 3 * time.Second},
	{Engine: bmc.Engine{}, Start: 90 * time.Millisecond, Turn: 4 * time.Second},
	{Engine: spacer.Engine{}, Start: 300 * time.Millisecond, Plain: true},
	{Engine: explicit.Engine{}, Start: 1500 * time.Millisecond, Turn: 3 * time.Second},
	{Engine: cegar.Engine{}, Start: 6 * time.Second, Turn: 2 * time.Second},
}

// toIntegers lists the translations through which the caller's engines get clauses of other theories, if they take only integers.
var toIntegers = []*translate.Translation{translate.IntegerPart, translate.Numerators, translate.WordsAsIntegers, translate.Ideal}

// The slots for other theories follow. Each runs only where its translation applies, or its When holds.

var otherSortSlots = []schedule.Slot{
	{Engine: explicit.Engine{}, When: beyondIntegers, Start: 40 * time.Millisecond, Turn: 3 * time.Second},
	{Engine: kind.Engine{}, Plain: true, When: beyondIntegers, Start: 40 * time.Millisecond},
	{Engine: houdini.Engine{}, Via: translate.IntegerPart, Start: 400 * time.Millisecond, Turn: time.Second},
}

// The engines that decide most array tasks have the first seconds to themselves.
var arraySlots = []schedule.Slot{
	{Engine: spacer.Engine{Global: true}, Via: cells.Reads, When: overArrays, Start: 20 * time.Millisecond, Turn: 5 * time.Second},
	{Engine: bmc.Engine{}, Via: translate.Inlined, When: overArrays, Start: 60 * time.Millisecond, Turn: 3 * time.Second},
	{Engine: quantified.Engine{}, When: hasArrays, Start: 100 * time.Millisecond, Turn: 2 * time.Second},
	{Engine: spacer.Engine{}, Via: translate.Inlined, When: overArrays, Start: 150 * time.Millisecond},
	{Engine: sweep.Engine{}, Via: translate.Inlined, When: overArrays, Start: 200 * time.Millisecond, Turn: 1500 * time.Millisecond},
	{Engine: explicit.Engine{}, Via: translate.LinearPart, When: overArrays, Start: 250 * time.Millisecond, Turn: 3 * time.Second},
	{Engine: spacer.Engine{Global: true}, When: overArrays, Start: 1700 * time.Millisecond, Turn: 3 * time.Second},
	{Engine: houdini.Engine{}, Via: cells.Reads, Start: 2 * time.Second, Turn: 3 * time.Second},
	{Engine: explicit.Engine{}, When: overArrays, Start: 3500 * time.Millisecond, Turn: 2 * time.Second},
	{Engine: houdini.Engine{}, Via: translate.IntegerPart, When: overArrays, Start: 5 * time.Second, Turn: time.Second},
	{Engine: spacer.Engine{Quantified: true}, When: overArrays, Start: 5 * time.Second, Turn: 4 * time.Second},
	{Engine: spacer.Engine{Global: true}, Via: cells.Cells, When: overArrays, Start: 6 * time.Second, Turn: 4 * time.Second},
	{Engine: kind.Engine{}, Plain: true, When: overArrays, Start: 9 * time.Second, Turn: 2 * time.Second},
	{Engine: spacer.Engine{}, Plain: true, When: overArrays, Start: 10 * time.Second, Turn: 4 * time.Second},
	{Engine: bmc.Engine{}, When: overArrays, Start: 10 * time.Second, Turn: 2 * time.Second},
}

func hasArrays(t term.Theory) bool { return t.Has(term.Arrays) }

func overArrays(t term.Theory) bool {
	return hasArrays(t) && t.Within(term.Integers|term.Arrays|term.Quantifiers)
}

// Arithmetic on words is far easier as integers, so the engines that take the words themselves wait.
var bitVectorSlots = []schedule.Slot{
	{Engine: bmc.Engine{}, Via: translate.Ideal, When: overWords, Start: 100 * time.Millisecond, Turn: 4 * time.Second},
	{Engine: houdini.Engine{}, Via: translate.Ideal, When: overWords, Start: 100 * time.Millisecond, Turn: 3 * time.Second},
	{Engine: spacer.Engine{Global: true}, Via: translate.WordsAsIntegers, Start: 100 * time.Millisecond},
	{Engine: bmc.Engine{}, When: overWords, Start: 2500 * time.Millisecond, Turn: 500 * time.Millisecond},
	{Engine: bmc.Engine{}, Via: translate.WordsAsIntegers, Start: 3500 * time.Millisecond, Turn: time.Second},
	{Engine: spacer.Engine{Global: true}, When: overWords, Start: 3500 * time.Millisecond, Turn: 2 * time.Second},
	{Engine: houdini.Engine{}, Via: translate.WordsAsIntegers, Start: 4 * time.Second, Turn: 3 * time.Second},
	{Engine: spacer.Engine{Global: true}, Via: translate.Ideal, When: overWords, Start: 5 * time.Second, Turn: 4 * time.Second},
	{Engine: kind.Engine{}, Plain: true, When: overWords, Start: 5 * time.Second, Turn: 2 * time.Second},
	{Engine: spacer.Engine{}, Plain: true, When: overWords, Start: 6 * time.Second},

	{Engine: bmc.Engine{}, Via: translate.IntegersAsWords, Start: 200 * time.Millisecond, Turn: time.Second},
	{Engine: spacer.Engine{}, Via: translate.IntegersAsWords, Start: 200 * time.Millisecond, Turn: 2 * time.Second},
}

func overWords(t term.Theory) bool {
	return t.Has(term.BitVectors) && t.Within(term.Integers|term.BitVectors)
}

// Floats come from programs, whose variables hold their bits. Spacer gets nowhere with them, so it reasons about the integers alone.
var floatSlots = []schedule.Slot{
	{Engine: spacer.Engine{Global: true}, Via: translate.IntegerPart, When: hasFloats, Start: 20 * time.Millisecond},
	{Engine: houdini.Engine{}, Via: translate.IntegerPart, When: hasFloats, Start: 60 * time.Millisecond, Turn: 3 * time.Second},
	{Engine: bmc.Engine{}, When: hasFloats, Start: time.Second, Turn: time.Second},
	{Engine: kind.Engine{}, Plain: true, When: hasFloats, Start: 2 * time.Second, Turn: 2 * time.Second},
	{Engine: explicit.Engine{}, When: hasFloats, Start: 4 * time.Second, Turn: time.Second},
	{Engine: spacer.Engine{Global: true}, When: hasFloats, Start: 8 * time.Second, Turn: time.Second},
	{Engine: spacer.Engine{}, Plain: true, When: hasFloats, Start: 8 * time.Second, Turn: time.Second},
}

func hasFloats(t term.Theory) bool { return t.Has(term.Floats) }

// Systems over the reals are mostly large, so that each query is slow: few engines run at once.
var realSlots = []schedule.Slot{
	{Engine: explicit.Engine{}, When: overReals, Turn: 4 * time.Second},
	{Engine: kind.Engine{}, Plain: true, When: overReals, Start: 500 * time.Millisecond},
	{Engine: spacer.Engine{}, When: overReals, Start: 300 * time.Millisecond},
	{Engine: spacer.Engine{}, Plain: true, When: overReals, Start: 8 * time.Second, Turn: 4 * time.Second},
	{Engine: spacer.Engine{Global: true}, When: overReals, Start: 6 * time.Second, Turn: 4 * time.Second},
	{Engine: bmc.Engine{}, When: overReals, Start: 5 * time.Second, Turn: 2 * time.Second},
	{Engine: houdini.Engine{}, Via: translate.Numerators, Start: 5 * time.Second, Turn: time.Second},
	{Engine: houdini.Engine{}, Via: translate.IntegerPart, When: overReals, Start: 8 * time.Second, Turn: time.Second},
}

func overReals(t term.Theory) bool { return t.Has(term.Reals) && t.Within(term.Integers|term.Reals) }

// Datatypes with arrays are the heap of a program. Without, they are the data of a functional one, in which Spacer
// finds a shallow bug at once and hardly ever a model. The slots take turns, since on one core all that run share it.
var datatypeSlots = []schedule.Slot{
	{Engine: enumerate.Engine{}, When: hasDatatypes, Turn: 2 * time.Second},
	{Engine: induct.Engine{}, Plain: true, When: overDatatypes, Turn: 6 * time.Second},
	{Engine: spacer.Engine{Global: true}, Via: translate.Sizes, When: overDatatypes, Start: 100 * time.Millisecond, Turn: 2500 * time.Millisecond},
	{Engine: spacer.Engine{Global: true}, When: overDatatypes, Start: 300 * time.Millisecond, Turn: 800 * time.Millisecond},
	{Engine: houdini.Engine{}, Via: translate.Sizes, When: overDatatypes, Start: 1100 * time.Millisecond, Turn: time.Second},
	{Engine: bmc.Engine{}, Via: translate.Sizes, When: overDatatypes, Start: 2100 * time.Millisecond, Turn: 700 * time.Millisecond},
	{Engine: spacer.Engine{Global: true}, Via: translate.Sums, When: overDatatypes, Start: 2600 * time.Millisecond, Turn: time.Second},
	{Engine: spacer.Engine{}, Plain: true, When: overDatatypes, Start: 2800 * time.Millisecond},
	{Engine: houdini.Engine{}, Via: translate.Sums, When: overDatatypes, Start: 3600 * time.Millisecond, Turn: time.Second},
	{Engine: enumerate.Engine{}, When: overDatatypes, Start: 4 * time.Second, Turn: time.Second},
	{Engine: spacer.Engine{Global: true}, Via: translate.Shapes, When: overDatatypes, Start: 4 * time.Second, Turn: 2 * time.Second},
	{Engine: bmc.Engine{}, When: overDatatypes, Start: 5 * time.Second, Turn: time.Second},
	{Engine: houdini.Engine{}, Via: translate.IntegerPart, When: overDatatypes, Start: 6 * time.Second, Turn: time.Second},
}

func hasDatatypes(t term.Theory) bool  { return t.Has(term.Datatypes) }
func overDatatypes(t term.Theory) bool { return hasDatatypes(t) && !hasArrays(t) }

func beyondIntegers(t term.Theory) bool { return !t.Within(term.Integers) }

// External returns the engine "external", for SolveOptions.Extra. It runs program with args and the path of a file in
// CHC-COMP format. The program must print sat and a model, or unsat and a derivation, as Golem, Eldarica and Z3 can.
func External(program string, args ...string) chc.Engine {
	return append(external.Engine{program}, args...)
}
