package ctype

import "slices"

// A scalar is the storage of a basic type. Its size is 0 if the target lacks it.
type scalar struct {
	size      int64
	align     int64 // as a member
	preferred int64 // as a variable
	precision uint  // of a float
}

// A Target is a machine, with the sizes and alignments of its ABI. A new one is a row in this file, and its macros in package libc.
type Target struct {
	Name         string
	Linux        bool // it has the GNU C library; else it has no operating system
	UnsignedChar bool
	ShortEnums   bool   // an enum is as narrow as its values allow
	MaxAlign     int64  // what the attribute aligned means without an argument
	Word         Kind   // as wide as a pointer: ptrdiff_t, and size_t when unsigned
	VaList       string // declares __builtin_va_list

	wideChar      Kind
	unsignedWide  bool
	paddingAligns bool // a bit-field without a name aligns its struct, as in Arm's ABIs
	tightBits     bool // a bit-field starts right after the last, whatever its type

	scalars [Pointer + 1]scalar
	basic   [Pointer][2]Type // signed and unsigned
	char    Type
}

func natural(size int64) scalar { return scalar{size: size, align: size, preferred: size} }

// The targets.
var (
	AMD64 = newTarget(Target{
		Name: "x86_64", Linux: true, MaxAlign: 16, Word: Long, wideChar: Int,
		VaList: "typedef struct __va_list_tag { unsigned gp_offset, fp_offset; void *overflow_arg_area, *reg_save_area; } __builtin_va_list[1];",
		scalars: [...]scalar{
			Bool: natural(1), Char: natural(1), Short: natural(2), Int: natural(4), Long: natural(8), LongLong: natural(8), Int128: natural(16),
			Float16: {2, 2, 2, 11}, Float: {4, 4, 4, 24}, Double: {8, 8, 8, 53}, LongDouble: {16, 16, 16, 64}, Float128: {16, 16, 16, 113},
			Pointer: natural(8),
		},
	})
	I386 = newTarget(Target{
		Name: "i386", Linux: true, MaxAlign: 16, Word: Int, wideChar: Long,
		VaList: "typedef char *__builtin_va_list;",
		scalars: [...]scalar{
			Bool: natural(1), Char: natural(1), Short: natural(2), Int: natural(4), Long: natural(4), LongLong: {8, 4, 8, 0},
			Float: {4, 4, 4, 24}, Double: {8, 4, 8, 53}, LongDouble: {12, 4, 4, 64}, Float128: {16, 16, 16, 113},
			Pointer: natural(4),
		},
	})
	AArch64 = newTarget(Target{
		Name: "aarch64", Linux: true, UnsignedChar: true, MaxAlign: 16, Word: Long, wideChar: Int, unsignedWide: true, paddingAligns: true,
		VaList:  "typedef struct __va_list { void *__stack, *__gr_top, *__vr_top; int __gr_offs, __vr_offs; } __builtin_va_list;",
		scalars: sized(16, 4, 8, 8, 16),
	})
	Arm = newTarget(Target{
		Name: "arm", UnsignedChar: true, MaxAlign: 8, Word: Int, wideChar: Int, unsignedWide: true, paddingAligns: true,
		VaList: "typedef struct __va_list { void *__ap; } __builtin_va_list;", scalars: sized(8, 4, 4, 8, 8),
	})
	RISCV32 = newTarget(Target{Name: "riscv32", UnsignedChar: true, MaxAlign: 16, Word: Int, wideChar: Int, VaList: plainList, scalars: sized(16, 4, 4, 8, 16)})
	RISCV64 = newTarget(Target{Name: "riscv64", Linux: true, UnsignedChar: true, MaxAlign: 16, Word: Long, wideChar: Int, VaList: plainList, scalars: sized(16, 4, 8, 8, 16)})
	AVR     = newTarget(Target{Name: "avr", MaxAlign: 1, Word: Int, wideChar: Int, tightBits: true, VaList: plainList, scalars: sized(1, 2, 2, 4, 4)})
	MSP430  = newTarget(Target{Name: "msp430", UnsignedChar: true, MaxAlign: 2, Word: Int, wideChar: Long, VaList: plainList, scalars: sized(2, 2, 2, 8, 8)})

	// Targets lists them, the default first.
	Targets = []*Target{AMD64, I386, AArch64, Arm, RISCV32, RISCV64, AVR, MSP430}
)

const plainList = "typedef void *__builtin_va_list;"

// sized returns the scalars of an ABI that aligns each to its size, up to a greatest alignment, and whose floats are IEEE 754's.
func sized(most, integer, pointer, double, longDouble int64) (scalars [Pointer + 1]scalar) {
	sizes := map[Kind]int64{Bool: 1, Char: 1, Short: 2, Int: integer, Long: max(pointer, 4), LongLong: 8, Pointer: pointer, Float: 4, Double: double, LongDouble: longDouble}
	if pointer == 8 {
		sizes[Int128] = 16
	}
	if longDouble == 16 {
		sizes[Float128] = 16
	}
	for k, size := range sizes {
		if scalars[k] = (scalar{size, min(size, most), min(size, most), 0}); Float <= k && k <= Float128 {
			scalars[k].precision = map[int64]uint{4: 24, 8: 53, 16: 113}[size]
		}
	}
	return scalars
}

// Named returns the target with a name, or nil.
func Named(name string) *Target {
	if i := slices.IndexFunc(Targets, func(m *Target) bool { return m.Name == name }); i >= 0 {
		return Targets[i]
	}
	return nil
}

// With returns m under the flags that a unit may choose for itself.
func (m *Target) With(unsignedChar, shortEnums bool) *Target {
	if unsignedChar == m.UnsignedChar && shortEnums == m.ShortEnums {
		return m
	}
	row := *m
	row.UnsignedChar, row.ShortEnums = unsignedChar, shortEnums
	return newTarget(row)
}

func newTarget(row Target) *Target {
	m := &row
	for k := range Pointer {
		m.basic[k] = [2]Type{{Kind: k, Unsigned: k == Bool, scalar: &m.scalars[k]}, {Kind: k, Unsigned: true, scalar: &m.scalars[k]}}
	}
	m.char = Type{Kind: Char, Unsigned: m.UnsignedChar, Variant: "char", scalar: &m.scalars[Char]}
	return m
}

// IsX86 reports whether m is one of the two targets with x87's long double.
func (m *Target) IsX86() bool { return m.Name == AMD64.Name || m.Name == I386.Name }

// DataModel names the widths of int, long and pointers, as in LP64.
func (m *Target) DataModel() string {
	return map[int64]string{2: "IP16", 4: "ILP32", 8: "LP64"}[m.scalars[Pointer].size]
}

// Has reports whether the target has the types of a basic kind.
func (m *Target) Has(k Kind) bool { return k == Void || m.scalars[k].size > 0 }

// Basic returns void, _Bool, a signed integer type or a floating type.
func (m *Target) Basic(k Kind) *Type { return &m.basic[k][0] }

// Integer returns an integer type.
func (m *Target) Integer(k Kind, unsigned bool) *Type {
	if unsigned && k != Bool {
		return &m.basic[k][1]
	}
	return &m.basic[k][0]
}

// Char returns plain char.
func (m *Target) Char() *Type { return &m.char }

// WideChar returns wchar_t.
func (m *Target) WideChar() *Type { return m.Integer(m.wideChar, m.unsignedWide) }

// SizeT returns the type of sizeof.
func (m *Target) SizeT() *Type { return m.Integer(m.Word, true) }

// Holding returns the narrowest integer type with at least the given bits, or nil. Of two alike, gcc takes int.
func (m *Target) Holding(bits int, unsigned bool) *Type {
	for k := Char; k <= Int128; k++ {
		if 8*int(m.scalars[k].size) >= bits && (k == Int || m.scalars[k].size != m.scalars[Int].size) {
			return m.Integer(k, unsigned)
		}
	}
	return nil
}

// PointerTo returns a pointer type.
func (m *Target) PointerTo(elem *Type) *Type {
	return &Type{Kind: Pointer, Elem: elem, scalar: &m.scalars[Pointer]}
}

// MaxSize returns the size of the largest object. It is also small enough to count its bits in an int64.
func (m *Target) MaxSize() int64 { return 1<<min(m.Basic(m.Word).Bits()-1, 58) - 1 }
