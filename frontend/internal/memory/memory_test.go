package memory

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"bicorn/frontend/cfg"
	"bicorn/internal/source"
	"bicorn/logic/num"
)

var (
	octetCell   = cfg.Cell{Bits: 8}
	intCell     = cfg.Cell{Kind: cfg.Signed, Bits: 32}
	pointerCell = cfg.Cell{Kind: cfg.Address, Bits: 64}
)

// A fixture is a memory in which every operation must succeed, and whose inputs count up from 1.
type fixture struct {
	*Memory
	t      *testing.T
	inputs int64
}

func newFixture(t *testing.T) *fixture {
	return &fixture{Memory: New(&cfg.Program{PointerBits: 64}), t: t}
}

func (f *fixture) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f *fixture) block(size int64, c cfg.Contents) int {
	number, err := f.Allocate(&cfg.Site{Storage: cfg.Heap, Contents: c}, num.Of(size))
	f.must(err)
	return number
}

func (f *fixture) load(p Pointer, c cfg.Cell) Pointer {
	v, err := f.Load(p, c, func() (num.Int, error) { f.inputs++; return num.Of(f.inputs), nil })
	f.must(err)
	return v
}

func at(object int, offset int64) Pointer { return Pointer{object, num.Of(offset)} }

func TestCellsAreBitsOfOneNumber(t *testing.T) {
	const size = 3 * pageSize
	f, rng := newFixture(t), rand.New(rand.NewPCG(1, 1))
	object, model := f.block(size, cfg.Zeros), num.Int{}.Big()
	for range 4000 {
		c := cfg.Cell{Kind: cfg.CellKind(rng.IntN(2)), Bit: uint8(rng.IntN(8)), Bits: uint8(1 + rng.IntN(128))}
		offset := pageSize - 20 + rng.Int64N(40)
		first, r := int(8*offset)+int(c.Bit), c.Range()
		modulus := num.Pow2(uint(c.Bits))
		wrap := func(v num.Int) num.Int { return v.Sub(r.Lo).Mod(modulus).Add(r.Lo) }
		want := wrap(num.OfBig(model).Div(num.Pow2(uint(first))))
		if got := f.load(at(object, offset), c); !got.Offset.Eq(want) {
			t.Fatalf("%s at %d is %s, want %s", c, offset, got.Offset, want)
		}
		v := wrap(num.Of(int64(rng.Uint64())).Mul(num.Of(rng.Int64())))
		f.must(f.Store(at(object, offset), c, Pointer{Offset: v}))
		model = num.OfBig(model).Add(v.Mod(modulus).Sub(want.Mod(modulus)).Mul(num.Pow2(uint(first)))).Big()
	}
}

func TestPointersSurviveCopies(t *testing.T) {
	f := newFixture(t)
	a, b := f.block(16, cfg.Zeros), f.block(64, cfg.Uninitialised)
	for _, p := range []Pointer{at(a, 0), at(a, 16), at(0, 0), at(0, -8), at(a, -1<<62)} {
		f.must(f.Store(at(b, 1), pointerCell, p))
		f.must(f.Copy(at(b, 4), at(b, 1), num.Of(8)))
		if got := f.load(at(b, 4), pointerCell); got != p {
			t.Errorf("a copy of %v is %v", p, got)
		}
	}
	f.must(f.Store(at(b, 0), pointerCell, at(a, 4)))
	for i := range int64(8) {
		f.must(f.Store(at(b, 32+i), octetCell, f.load(at(b, i), octetCell)))
	}
	if got := f.load(at(b, 32), pointerCell); got != at(a, 4) {
		t.Errorf("a copy by bytes is %v", got)
	}
	if got := f.Locate(f.Address(at(b, 0))); got.Object != 0 {
		t.Errorf("an object that was never exposed is found: %v", got)
	}
}

func TestUninitialisedBytesAreOneInput(t *testing.T) {
	f := newFixture(t)
	a, b := f.block(8, cfg.Uninitialised), f.block(8, cfg.Zeros)
	f.must(f.Copy(at(b, 0), at(a, 0), num.Of(8)))
	if x, y := f.load(at(b, 4), intCell), f.load(at(a, 4), intCell); x != y || f.inputs != 1 {
		t.Errorf("read %v and %v, by %d inputs", x, y, f.inputs)
	}
	field := cfg.Cell{Bit: 2, Bits: 3}
	f.must(f.Store(at(a, 0), field, at(0, 5)))
	if !f.IsInitialised(at(a, 0), field) || f.IsInitialised(at(a, 0), octetCell) || f.IsInitialised(at(b, 4), intCell) {
		t.Error("only the bit-field is initialised")
	}
	if got := f.load(at(a, 0), octetCell); got != at(0, 5<<2|2) {
		t.Errorf("the byte around a bit-field is %v", got)
	}
}

func TestCostIsWhatIsTouched(t *testing.T) {
	f := newFixture(t)
	a := f.block(1<<40, cfg.Uninitialised)
	f.must(f.Fill(at(a, 0), num.Of(1<<40), 0))
	f.must(f.Store(at(a, 1<<39), intCell, at(0, -1)))
	if f.load(at(a, 1<<38), intCell) != at(0, 0) || f.Touched() != pageSize {
		t.Errorf("%d bytes are touched", f.Touched())
	}
}

func TestLifetimes(t *testing.T) {
	f := newFixture(t)
	a, b, c := f.block(8, cfg.Zeros), f.block(8, cfg.Zeros), f.block(8, cfg.Zeros)
	f.must(f.Store(at(a, 0), pointerCell, at(b, 3)))
	if lost := f.Lost([]Pointer{at(a, 0)}); !slices.Equal(lost, []int{c}) {
		t.Errorf("lost: %v", lost)
	}
	f.must(f.Free(a, source.Pos{}))
	if lost := f.Lost([]Pointer{at(a, 0), at(c, 0)}); !slices.Equal(lost, []int{b}) {
		t.Errorf("lost after a free: %v", lost)
	}
	for _, p := range []Pointer{at(a, 0), at(0, 0), at(b, -1), at(b, 5)} {
		if err := f.Store(p, intCell, Pointer{}); !errors.Is(err, ErrInvalid) {
			t.Errorf("a store at %v: %v", p, err)
		}
	}
	if f.Free(a, source.Pos{}) == nil {
		t.Error("a block is freed twice")
	}
}
