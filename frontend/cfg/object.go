package cfg

import (
	"fmt"

	"bicorn/internal/source"
	"bicorn/logic/ieee"
	"bicorn/logic/num"
	"bicorn/logic/term"
)

// Memory is a set of numbered objects, each a row of bytes with a size and a lifetime.
// Variables stay integers: a pointer is two of them, the number of an object and an offset in bytes.
//
//	int *p = malloc(8); p[i] = 7;
//
// becomes, under a property that checks accesses,
//
//	p := allocate(8)                        also sets p.object; the offset p is 0
//	size := writable(p.object)              0 unless the object is alive and may be written
//	check 0 <= p + 4*i && p + 4*i + 4 <= size
//	[the same]                              a Guard where the property has no such check
//	store i32 (p.object, p + 4*i) := 7
//
// Object 0 is no object: null is (0, 0), and an address at which nothing lies is (0, that address).
// The objects that exist from the start have the numbers 1 to len(Program.Objects), so their addresses are
// constants. Each allocation takes a higher number that no object has had. The graph only copies
// such numbers and tests them for equality, so an engine may number allocations as it likes.
//
// Offsets are unbounded and never wrap. A field adds a constant and an index a multiple of its stride,
// so the linear form of an offset shows both. Assigning a pointer takes two Assign edges, and passing
// one takes two parameters: the offset, then the object. A procedure returns the offset as its Result,
// and leaves the object in Result.Object, a hidden global that it assigns just before the Return and the caller copies at once.
//
// A floating-point variable holds the bits of its value, as an unsigned integer. Terms convert: x + y is
// term.FloatBits of the OpFloatAdd of term.FloatOf(x) and term.FloatOf(y), with no conversions between the operations of one term.

// A Pointer is a place in memory, or what fails to be one.
type Pointer struct{ Object, Offset *term.Term }

func (p Pointer) String() string { return fmt.Sprintf("(%s, %s)", p.Object, p.Offset) }

// Pointer returns the value of a variable that has an Object.
func (v *Var) Pointer() Pointer { return Pointer{v.Object.Term, v.Term} }

// A Storage says how the objects of a site come and go.
type Storage uint8

// The kinds of storage.
const (
	Static  Storage = iota // a global or a string literal, which never ends
	Code                   // a function: it has an address and no bytes
	Stack                  // a local, which a Free ends on each way out of its block; or by alloca, which an Unwind ends
	Heap                   // a block, which the program must free
	Foreign                // what code outside the program hands to it: it may be freed, and never leaks
)

// Contents says what bytes hold before the program writes them.
type Contents uint8

// The kinds of contents. Unless they are Zeros, the first Load of such bytes takes an input, and later ones,
// also from a copy of them, find the same. A pointer that is read from them has the object 0.
const (
	Uninitialised Contents = iota
	Zeros
	Unknown // like Uninitialised, but for IsInitialised
)

// A Site is a place in the source at which objects come into being.
type Site struct {
	ID   int
	Name string // of the variable or function, or the text of a literal or an allocating call
	Pos  source.Pos
	// Type is that of the object or, if that is larger, of its elements. It is nil if unknown, and only a hint: any access may pun.
	Type     *Type
	Storage  Storage
	Contents Contents
	ReadOnly bool
	Align    int64 // divides the address of each object; 0 stands for the alignment of malloc
	Named    bool  // an Allocate at it makes a variable of the source

	// Object is the number of the site's one object, if that exists from the start, and else 0.
	// So do all that are Static or Code, and the Stack objects of the outermost block of Main.
	// Such an object has Size bytes, and holds Data on top of its Contents.
	Object int
	Size   int64
	Data   []Datum
}

// A Datum is a constant within an object.
type Datum struct {
	At     int64
	Cell   Cell
	Value  num.Int // of a pointer, the offset
	Object int     // of a pointer
}

// NewSite adds a site whose objects an Allocate makes.
func (p *Program) NewSite(s *Site) *Site {
	s.ID, p.Sites = len(p.Sites), append(p.Sites, s)
	return s
}

// NewObject adds a site whose one object exists from the start.
func (p *Program) NewObject(s *Site) *Site {
	p.Objects = append(p.Objects, p.NewSite(s))
	s.Object = len(p.Objects)
	return s
}

// A CellKind says how bits are read as a value.
type CellKind uint8

// The kinds of cell.
const (
	Unsigned CellKind = iota
	Signed            // in two's complement
	Address           // a pointer, which keeps its object
	Floating          // the bits of a number: see [Cell.Format]
)

// A Cell is the shape of one scalar in memory: Bits bits, the least significant first, from bit Bit
// of its first byte on. Only a bit-field starts or ends within a byte. The zero Cell is no scalar.
type Cell struct {
	Kind      CellKind
	Bit, Bits uint8
}

// Bytes returns how many bytes c touches.
func (c Cell) Bytes() int64 { return (int64(c.Bit) + int64(c.Bits) + 7) / 8 }

// FloatCell returns the cell of a floating-point number.
func FloatCell(f ieee.Format) Cell { return Cell{Kind: Floating, Bits: uint8(f.Width()+7) &^ 7} }

// Format returns that of a Floating cell. The value of one with x87's 80 bits has 79, since it lacks the hidden bit.
func (c Cell) Format() ieee.Format {
	return map[uint8]ieee.Format{16: ieee.Half, 32: ieee.Single, 64: ieee.Double, 80: ieee.Extended, 128: ieee.Quad}[c.Bits]
}

// Range returns the values of a cell. For a pointer they are the offsets that go with object 0.
func (c Cell) Range() *Range {
	var lo num.Int
	switch c.Kind {
	case Signed:
		lo = num.Pow2(uint(c.Bits) - 1).Neg()
	case Floating:
		c.Bits = uint8(c.Format().Width())
	}
	return &Range{lo, lo.Add(num.Pow2(uint(c.Bits))).Sub(num.Of(1))}
}

// String returns u8, i32, p64, f32 or, for a bit-field, u3@5.
func (c Cell) String() string {
	text := fmt.Sprintf("%c%d", "uipf"[c.Kind], c.Bits)
	if c.Bit > 0 {
		text += fmt.Sprintf("@%d", c.Bit)
	}
	return text
}

// A Type is the layout of a source type: a scalar, an array or a record. One type of the source is one *Type.
type Type struct {
	Name   string // as the source spells it
	Size   int64  // 0 if it is not constant
	Cell   Cell   // of a scalar
	Elem   *Type  // of an array
	Target *Type  // of a pointer, unless that is void or a function; it may lead back to this type
	Fields []Field
}

// A Field is a member of a record. Those of a union overlap, and a bit-field has a Type of its own.
type Field struct {
	Name   string // empty if its members count as those of the outer record
	Offset int64
	Type   *Type
}
