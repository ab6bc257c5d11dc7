package memory

import (
	"encoding/binary"
	"math/big"
	"slices"

	"bicorn/frontend/cfg"
	"bicorn/logic/ieee"
	"bicorn/logic/num"
)

// An image is the bytes that a cell touches, the lowest first. The widest is a bit-field of 128 bits that starts within a byte.
type image [17]byte

// mask returns the bits of its byte i that belong to c.
func mask(c cfg.Cell, i int64) uint8 {
	bits := uint8(allBits)
	if i == 0 {
		bits <<= c.Bit
	}
	if past := 8*(i+1) - int64(c.Bit) - int64(c.Bits); past > 0 {
		bits &= allBits >> past
	}
	return bits
}

// extended is the cell of x87's numbers. It spells out the hidden bit, which lies between the fraction and the exponent.
var extended, hiddenBit = cfg.FloatCell(ieee.Extended), ieee.Extended.LeastNormal().Bits

func encode(c cfg.Cell, v num.Int) (bytes image) {
	if c == extended {
		high := v.Div(hiddenBit)
		isNormal := !high.Mod(num.Pow2(uint(ieee.Extended.Exponent))).IsZero()
		v = v.Add(high.Add(num.OfBool(isNormal)).Mul(hiddenBit))
	}
	if small, ok := v.Int64(); ok && c.Bytes() <= 8 {
		binary.LittleEndian.PutUint64(bytes[:], uint64(small)<<c.Bit)
		return bytes
	}
	v.Mod(num.Pow2(uint(c.Bits))).Mul(num.Pow2(uint(c.Bit))).Big().FillBytes(bytes[:])
	slices.Reverse(bytes[:])
	return bytes
}

func decode(c cfg.Cell, bytes image) num.Int {
	if c.Bytes() <= 8 {
		top := binary.LittleEndian.Uint64(bytes[:]) << (64 - c.Bit - c.Bits)
		if c.Kind == cfg.Signed {
			return num.Of(int64(top) >> (64 - c.Bits))
		} else if v := int64(top >> (64 - c.Bits)); v >= 0 {
			return num.Of(v)
		}
	}
	reversed := bytes
	slices.Reverse(reversed[:])
	modulus := num.Pow2(uint(c.Bits))
	v := num.OfBig(new(big.Int).SetBytes(reversed[:])).Div(num.Pow2(uint(c.Bit))).Mod(modulus)
	if c == extended {
		return v.Div(hiddenBit).Div(num.Of(2)).Mul(hiddenBit).Add(v.Mod(hiddenBit))
	}
	if c.Kind == cfg.Signed && v.BitLen() == int(c.Bits) {
		return v.Sub(modulus)
	}
	return v
}

// Store writes a cell.
func (m *Memory) Store(p Pointer, c cfg.Cell, v Pointer) error {
	o, at, err := m.resolve(p, num.Of(c.Bytes()), true)
	if err == nil {
		m.write(o, at, c, v)
	}
	return err
}

func (m *Memory) write(o *Object, at int64, c cfg.Cell, v Pointer) {
	value, ref := v.Offset, int32(v.Object)
	if c.Kind == cfg.Address {
		if value = m.Address(v); !value.Sub(m.base(v.Object)).Eq(v.Offset) {
			ref, m.far = ^int32(len(m.far)), append(m.far, v)
		}
	}
	bytes := encode(c, value)
	for i := range c.Bytes() {
		b, bits := m.touch(o, at+i), mask(c, i)
		if b.value, b.written = b.value&^bits|bytes[i]&bits, b.written|bits; b.written == allBits {
			b.ref, b.unknown = ref, false
		}
	}
}

// Load reads a cell. If some of its bits have no value yet, they get those of the number that draw returns.
func (m *Memory) Load(p Pointer, c cfg.Cell, draw func() (num.Int, error)) (Pointer, error) {
	o, at, err := m.resolve(p, num.Of(c.Bytes()), false)
	if err != nil {
		return Pointer{}, err
	}
	r := m.read(o, at, c)
	if r.undrawn {
		input, err := draw()
		if err != nil {
			return Pointer{}, err
		}
		m.settle(o, at, c, encode(c, input))
		r = m.read(o, at, c)
	}
	if r.mixed || r.ref != 0 && c.Kind != cfg.Address {
		for i := range c.Bytes() {
			m.Expose(m.target(o.peek(at + i)))
		}
	}
	return m.value(c, &r), nil
}

// Peek reads a cell and changes nothing. It takes bits without a value for 0, and reports whether the cell is valid and has none.
func (m *Memory) Peek(p Pointer, c cfg.Cell) (v Pointer, known bool) {
	o, at, err := m.resolve(p, num.Of(c.Bytes()), false)
	if err != nil {
		return v, false
	}
	r := m.read(o, at, c)
	return m.value(c, &r), !r.undrawn
}

// IsInitialised reports whether a cell is valid, and no bit of it uninitialised.
func (m *Memory) IsInitialised(p Pointer, c cfg.Cell) bool {
	o, at, err := m.resolve(p, num.Of(c.Bytes()), false)
	return err == nil && !m.read(o, at, c).uninitialised
}

// A reading is what the bytes of a cell hold.
type reading struct {
	bytes                             image
	ref                               int32 // of the first byte
	mixed                             bool  // the bytes are not all of one pointer, nor all of none
	unwritten, uninitialised, undrawn bool  // some bit is
}

func (m *Memory) read(o *Object, at int64, c cfg.Cell) (r reading) {
	for i := range c.Bytes() {
		b := o.peek(at + i)
		if b.written != allBits {
			open, under := mask(c, i)&^b.written, m.blanks[b.ref]
			r.unwritten, r.uninitialised = r.unwritten || open != 0, r.uninitialised || open != 0 && !b.unknown
			r.undrawn = r.undrawn || open&^under.drawn != 0
			b.value, b.ref = b.value&b.written|under.value&^b.written, 0
		}
		if r.bytes[i] = b.value; i == 0 {
			r.ref = b.ref
		}
		r.mixed = r.mixed || b.ref != r.ref
	}
	return r
}

// settle gives the bits of a cell that have no value yet those of an input.
func (m *Memory) settle(o *Object, at int64, c cfg.Cell, input image) {
	for i := range c.Bytes() {
		if b := m.touch(o, at+i); b.written != allBits {
			under := m.blank(b)
			open := mask(c, i) &^ b.written &^ under.drawn
			under.value, under.drawn = under.value|input[i]&open, under.drawn|open
		}
	}
}

func (m *Memory) value(c cfg.Cell, r *reading) Pointer {
	switch v := decode(c, r.bytes); {
	case c.Kind != cfg.Address || r.unwritten || v.IsZero() && r.ref == 0:
		return Pointer{Offset: v}
	case r.mixed || r.ref == 0:
		return m.Locate(v)
	case r.ref < 0:
		return m.far[^r.ref]
	default:
		return Pointer{int(r.ref), v.Sub(m.base(int(r.ref)))}
	}
}
