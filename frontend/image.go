package frontend

import (
	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/image"
	"bicorn/frontend/internal/layout"
	"bicorn/frontend/internal/pointsto"
)

// An Image is a graph without memory that simulates a program: what no run of the image does, no run of the program does.
type Image = image.Image

// Flatten returns the image of p, which is p itself unless it UsesMemory or UsesFloats. With arrays, some of its variables
// may have that sort. Without, all are integers, and a large array is known only by bounds on its cells.
func Flatten(p *cfg.Program, arrays bool) *Image {
	if !p.UsesMemory && !p.UsesFloats {
		return image.Identity(p)
	}
	inlined := image.Inline(p, layout.Inlining())
	facts := pointsto.Analyze(inlined.Program)
	return flatten(inlined, facts, layout.Regions(facts), arrays)
}

// Slice returns an image of integers that has only what the wanted checks depend on. p must have no hints.
// Since that is little, it inlines more than Flatten does, and knows more of buffers and strings.
func Slice(p *cfg.Program, wanted func(*cfg.Check) bool) *Image {
	if !p.UsesMemory && !p.UsesFloats {
		return image.Identity(p).Slice(wanted)
	}
	inlined := image.Inline(p, layout.InliningForSlices())
	facts := pointsto.Analyze(inlined.Program)
	regions := layout.Regions(facts)
	layout.AddBuffers(facts, regions)
	return flatten(inlined, facts, regions, false).Slice(wanted)
}

func flatten(inlined *Image, facts *pointsto.Facts, regions []image.Region, arrays bool) *Image {
	flat, err := image.Flatten(inlined, facts, regions, arrays)
	if err != nil {
		panic(err)
	}
	return flat
}

// Inline returns an image of p with the same runs, in which calls are copies of their callees as far as it stays small.
func Inline(p *cfg.Program) *Image { return image.Inline(p, layout.Everything()) }
