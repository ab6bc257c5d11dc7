package libc

import (
	_ "embed"
	"fmt"
	"maps"
	"slices"
	"strings"

	"bicorn/frontend/internal/c/ctype"
	"bicorn/logic/num"
)

//go:embed predefined.h
var predefined string

const (
	onLinux   = "__linux__ __linux __gnu_linux__ __unix__ __unix linux unix "
	atomics   = "__GCC_ATOMIC_{BOOL,CHAR,CHAR16_T,CHAR32_T,WCHAR_T,SHORT,INT,LONG,LLONG,POINTER}_LOCK_FREE"
	lockFree  = "__GCC_HAVE_SYNC_COMPARE_AND_SWAP_{1,2,4,8} " + atomics + "=2 "
	mayLock   = atomics + "=1 "
	lp64      = "__LP64__ _LP64 "
	ilp32     = "__ILP32__ _ILP32 "
	ownFormat = "__FLT_EVAL_METHOD__=0 "
	riscV     = "__riscv{,_atomic,_mul,_div,_muldiv,_compressed} "
)

// targetMacros has, as for -D, the macros of each target that do not follow from its types.
var targetMacros = map[string]func() map[string]bool{
	ctype.AMD64.Name:   set(onLinux + lockFree + lp64 + ownFormat + "__{x86_64,amd64,k8}{,__}"),
	ctype.I386.Name:    set(onLinux + lockFree + ilp32 + "__{i386,i686,pentiumpro}{,__} i386 __FLT_EVAL_METHOD__=2"),
	ctype.AArch64.Name: set(onLinux + lockFree + lp64 + ownFormat + "__{aarch64,AARCH64EL}__ __ARM_{64BIT_STATE,ARCH=8,ARCH_ISA_A64,PCS_AAPCS64}"),
	ctype.Arm.Name:     set(mayLock + ilp32 + ownFormat + "__arm __{arm,ARMEL,ARM_EABI,APCS_32,VFP_FP,SOFTFP,ARM_ARCH_4T}__ __ARM_{32BIT_STATE,ARCH=4,PCS}"),
	ctype.RISCV32.Name: set(strings.Replace(strings.Replace(lockFree, ",8", "", 1), "LLONG,", "", 1) + ilp32 + ownFormat + riscV +
		"__GCC_ATOMIC_LLONG_LOCK_FREE __riscv_{xlen=32,float_abi_soft}"),
	ctype.RISCV64.Name: set(onLinux + lockFree + lp64 + ownFormat + riscV + "__riscv_{xlen=64,flen=64,float_abi_double}"),
	ctype.AVR.Name:     set(mayLock + ownFormat + "AVR __AVR __AVR__"),
	ctype.MSP430.Name:  set(mayLock + ownFormat + "MSP430 __MSP430__"),
}

// Prelude returns what gcc knows before it reads a file. If it is strict, it leaves out macros such as unix.
func Prelude(m *ctype.Target, strict bool) string {
	p := &prelude{}
	p.WriteString(predefined)
	p.define("__ELF__", 1)
	for _, macro := range slices.Sorted(maps.Keys(targetMacros[m.Name]())) {
		name, value, valued := strings.Cut(macro, "=")
		if !valued {
			value = "1"
		}
		if name[0] == '_' || !strict {
			p.define(name, value)
		}
	}
	if m.UnsignedChar {
		p.define("__CHAR_UNSIGNED__", 1)
	}
	p.define("__BIGGEST_ALIGNMENT__", m.MaxAlign)
	p.sizes(m)
	p.integers(m)
	p.float("FLT", m.Basic(ctype.Float), "%sF")
	p.float("DBL", m.Basic(ctype.Double), "((double)%sL)")
	p.float("LDBL", m.Basic(ctype.LongDouble), "%sL")
	return p.String() + m.VaList + "\n"
}

type prelude struct{ strings.Builder }

func (p *prelude) define(name string, value any) { fmt.Fprintln(p, "#define", name, value) }

func (p *prelude) sizes(m *ctype.Target) {
	for name, kind := range map[string]ctype.Kind{
		"SHORT": ctype.Short, "INT": ctype.Int, "LONG": ctype.Long, "LONG_LONG": ctype.LongLong, "INT128": ctype.Int128,
		"FLOAT": ctype.Float, "DOUBLE": ctype.Double, "LONG_DOUBLE": ctype.LongDouble,
		"POINTER": m.Word, "SIZE_T": m.Word, "PTRDIFF_T": m.Word, "WCHAR_T": m.WideChar().Kind, "WINT_T": ctype.Int,
	} {
		if m.Has(kind) {
			p.define("__SIZEOF_"+name+"__", m.Basic(kind).Size())
		}
	}
	if m.IsX86() {
		p.define("__SIZEOF_FLOAT80__", m.Basic(ctype.LongDouble).Size())
		p.define("__SIZEOF_FLOAT128__", m.Basic(ctype.Float128).Size())
	}
}

func (p *prelude) integers(m *ctype.Target) {
	for name, kind := range map[string]ctype.Kind{"SCHAR": ctype.Char, "SHRT": ctype.Short, "INT": ctype.Int, "LONG": ctype.Long, "LONG_LONG": ctype.LongLong} {
		p.integer(name, m.Basic(kind), "MAX WIDTH")
	}
	pair := func(name string, t *ctype.Type, facts string) {
		p.integer(name, t, facts)
		p.integer("U"+name, m.Integer(t.Kind, true), strings.TrimSuffix(facts, "WIDTH"))
	}
	for _, bits := range []int{8, 16, 32, 64} {
		exact, fast := m.Holding(bits, false), m.Holding(max(bits, m.SizeT().Bits()), false)
		if bits == 8 || !m.Linux {
			fast = exact
		}
		pair(fmt.Sprint("INT", bits), exact, "TYPE MAX C")
		pair(fmt.Sprint("INT_LEAST", bits), exact, "TYPE MAX WIDTH")
		pair(fmt.Sprint("INT_FAST", bits), fast, "TYPE MAX WIDTH")
	}
	pair("INTMAX", m.Holding(64, false), "TYPE MAX C WIDTH")
	pair("INTPTR", m.Basic(m.Word), "TYPE MAX WIDTH")
	p.integer("PTRDIFF", m.Basic(m.Word), "TYPE MAX WIDTH")
	p.integer("SIZE", m.SizeT(), "TYPE MAX WIDTH")
	p.integer("WCHAR", m.WideChar(), "TYPE MIN MAX WIDTH")
	p.integer("WINT", m.Integer(ctype.Int, m.Linux), "TYPE MIN MAX WIDTH")
	p.integer("SIG_ATOMIC", m.Basic(ctype.Int), "TYPE MIN MAX WIDTH")
	p.integer("CHAR16", m.Holding(16, true), "TYPE")
	p.integer("CHAR32", m.Holding(32, true), "TYPE")
}

// integer defines the named facts of a type.
func (p *prelude) integer(name string, t *ctype.Type, facts string) {
	suffix, most := strings.Repeat("L", max(int(t.Kind)-int(ctype.Int), 0)), uint64(1)<<(t.Bits()-1)-1
	least := "(-__" + name + "_MAX__ - 1)"
	if t.Unsigned {
		if most = 2*most + 1; t.Kind >= ctype.Int {
			suffix = "U" + suffix
		}
		least = "0" + suffix
	}
	for fact := range strings.FieldsSeq(facts) {
		switch macro := "__" + name + "_" + fact + "__"; fact {
		case "TYPE":
			p.define(macro, t)
		case "MIN":
			p.define(macro, least)
		case "MAX":
			p.define(macro, fmt.Sprint(most, suffix))
		case "WIDTH":
			p.define(macro, t.Bits())
		default:
			p.define("__"+name+"_C(c)", strings.TrimSuffix("c ## "+suffix, " ## "))
		}
	}
}

// float defines the facts of a floating type, whose constants have the given form.
func (p *prelude) float(name string, t *ctype.Type, form string) {
	const log10of2 = 0.30102999566398
	digits, most := int(t.Precision()), t.MaxExponent()
	least := 3 - most
	decimal := func(bits int) int { return int(float64(bits) * log10of2) }
	power := func(n int) string { return fmt.Sprintf(form, fmt.Sprint("0x1p", n)) }
	greatest := fmt.Sprintf(form, fmt.Sprintf("%#xp%d", num.Pow2(uint(digits)).Sub(num.Of(1)).Big(), most-digits))
	for fact, value := range map[string]any{
		"MANT_DIG": digits, "DIG": decimal(digits - 1), "DECIMAL_DIG": decimal(digits) + 2,
		"MAX_EXP": most, "MAX_10_EXP": decimal(most), "MIN_EXP": fmt.Sprintf("(%d)", least), "MIN_10_EXP": fmt.Sprintf("(%d)", decimal(least-1)),
		"MAX": greatest, "NORM_MAX": greatest, "MIN": power(least - 1), "DENORM_MIN": power(least - digits), "EPSILON": power(1 - digits),
		"HAS_DENORM": 1, "HAS_INFINITY": 1, "HAS_QUIET_NAN": 1, "IS_IEC_60559": 2,
	} {
		p.define("__"+name+"_"+fact+"__", value)
	}
}
