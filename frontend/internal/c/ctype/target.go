package ctype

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
	UnsignedChar bool
	MaxAlign     int64  // what the attribute aligned means without an argument
	Word         Kind   // as wide as a pointer: ptrdiff_t, and size_t when unsigned
	WideChar     Kind   // wchar_t, which is signed
	VaList       string // declares __builtin_va_list

	scalars [Pointer + 1]scalar
	basic   [Pointer][2]Type // signed and unsigned
	char    Type
}

func natural(size int64) scalar { return scalar{size: size, align: size, preferred: size} }

// The targets.
var (
	AMD64 = newTarget(Target{
		Name: "x86_64", MaxAlign: 16, Word: Long, WideChar: Int,
		VaList: "typedef struct __va_list_tag { unsigned gp_offset, fp_offset; void *overflow_arg_area, *reg_save_area; } __builtin_va_list[1];",
		scalars: [...]scalar{
			Bool: natural(1), Char: natural(1), Short: natural(2), Int: natural(4), Long: natural(8), LongLong: natural(8), Int128: natural(16),
			Float16: {2, 2, 2, 11}, Float: {4, 4, 4, 24}, Double: {8, 8, 8, 53}, LongDouble: {16, 16, 16, 64}, Float128: {16, 16, 16, 113},
			Pointer: natural(8),
		},
	})
	I386 = newTarget(Target{
		Name: "i386", MaxAlign: 16, Word: Int, WideChar: Long,
		VaList: "typedef char *__builtin_va_list;",
		scalars: [...]scalar{
			Bool: natural(1), Char: natural(1), Short: natural(2), Int: natural(4), Long: natural(4), LongLong: {8, 4, 8, 0},
			Float: {4, 4, 4, 24}, Double: {8, 4, 8, 53}, LongDouble: {12, 4, 4, 64}, Float128: {16, 16, 16, 113},
			Pointer: natural(4),
		},
	})
)

func newTarget(row Target) *Target {
	m := &row
	for k := range Pointer {
		m.basic[k] = [2]Type{{Kind: k, Unsigned: k == Bool, scalar: &m.scalars[k]}, {Kind: k, Unsigned: true, scalar: &m.scalars[k]}}
	}
	m.char = Type{Kind: Char, Unsigned: m.UnsignedChar, Variant: "char", scalar: &m.scalars[Char]}
	return m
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
