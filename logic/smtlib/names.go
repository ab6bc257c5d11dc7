package smtlib

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"bicorn/logic/term"
)

// reserved lists the words without a hyphen or dot that SMT-LIB, Z3 or cvc5 give a meaning.
var reserved = strings.Fields(`_ as let exists forall match par lambda char BINARY DECIMAL HEXADECIMAL NUMERAL STRING
	assert echo exit pop push reset include simplify rule query eval apply display help minimize maximize
	Bool Int Real Array String Set Seq List Tuple BitVec RegLan RoundingMode bool int real bv
	true false not and or xor ite if iff implies equals equiv distinct div mod rem abs divisible to_int to_real is_int
	div0 mod0 rem0 select store const map default concat extract repeat is update tuple nil cons head tail insert
	pi euler exp sin cos tan sec csc cot asin acos atan sinh cosh tanh sqrt iand pow2 min max
	union intersection setminus complement subset member singleton bag fp sep pto wand witness
	bitand bitor bitxor eqrange choose card join product transpose emp Relation Table Float16 Float32 Float64 Float128 FloatingPoint
	RegEx Unicode Proof Bag Char StringSequence RNE RNA RTP RTN RTZ NaN to_fp sec csc cot arcsin arccos arctan arcsec arccsc arccot
	rotate_left rotate_right zero_extend sign_extend int2bv mkbv bit2bool ubv_to_int sbv_to_int int_to_bv nat2bv`)

// Names hands out distinct, readable symbols that mean nothing to a solver. The zero value is ready.
type Names struct {
	// Outer holds symbols that this scope must not hide.
	Outer *Names
	used  map[string]int
}

// New returns an unused simple symbol that resembles name.
func (n *Names) New(name string) string { return n.next(name, false) }

// Numbered is New with a number on every symbol, for logics whose reserved words are not known.
func (n *Names) Numbered(name string) string { return n.next(name, true) }

func (n *Names) next(name string, numbered bool) string {
	base := strings.Map(func(r rune) rune {
		if r < unicode.MaxASCII && (r == '_' || r == '@' || unicode.IsLetter(r) || unicode.IsDigit(r)) {
			return r
		}
		return '_'
	}, name)
	if base == "" || base[0] == '@' || unicode.IsDigit(rune(base[0])) {
		base = "_" + base
	}
	if n.used == nil {
		n.used = map[string]int{}
	}
	count := 0
	for scope := n; scope != nil; scope = scope.Outer {
		count = max(count, scope.used[base])
	}
	if count == 0 && (numbered || slices.Contains(reserved, base) || strings.HasPrefix(base, "bv")) {
		count = 1
	}
	n.used[base] = count + 1
	if count == 0 {
		return base
	}
	return base + "!" + strconv.Itoa(count)
}

// A Scope names variables as they occur.
type Scope struct {
	*Signature
	Vars   []*term.Term // in the order of their first use
	symbol func(string) string
	names  map[*term.Term]string
}

// NewScope returns a scope that gets its symbols from New or Numbered.
func (g *Signature) NewScope(symbol func(name string) string) *Scope {
	return &Scope{Signature: g, symbol: symbol, names: map[*term.Term]string{}}
}

// Name returns the symbol of the variable v.
func (s *Scope) Name(v *term.Term) string {
	name, ok := s.names[v]
	if !ok {
		name = s.symbol(v.Name)
		s.names[v], s.Vars = name, append(s.Vars, v)
	}
	return name
}

// Text returns t with the symbols of s.
func (s *Scope) Text(t *term.Term) string { return s.Term(t, s.Name) }

// Sorted returns vars as a list of symbols with their sorts.
func (s *Scope) Sorted(vars []*term.Term) string {
	pairs := make([]string, len(vars))
	for i, v := range vars {
		pairs[i] = "(" + s.Name(v) + " " + s.Sort(v.Sort) + ")"
	}
	return "(" + strings.Join(pairs, " ") + ")"
}

// Apply returns the function symbol applied to args.
func (s *Scope) Apply(symbol string, args []*term.Term) string {
	if len(args) == 0 {
		return symbol
	}
	parts := []string{symbol}
	for _, a := range args {
		parts = append(parts, s.Text(a))
	}
	return "(" + strings.Join(parts, " ") + ")"
}

// Comment returns text as one comment line, without its end.
func Comment(text string) string {
	return "; " + strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) {
			return ' '
		}
		return r
	}, text)
}

// Quote returns the symbol that was read as name, between bars if it needs them.
func Quote(name string) string {
	const reserved = " _ ! as let exists forall match par assert check-sat echo exit pop push reset "
	if name == "" || strings.Trim(name, simple) != "" || strings.ContainsAny(name[:1], "0123456789-") || strings.Contains(reserved, " "+name+" ") {
		return "|" + name + "|"
	}
	return name
}

const simple = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789~!@$%^&*_-+=<>.?/"
