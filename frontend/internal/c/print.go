package c

import (
	"strings"

	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/c/ctype"
	"bicorn/frontend/internal/c/syntax"
	"bicorn/frontend/internal/memory"
	"bicorn/frontend/property"
	"bicorn/logic/term"
)

// A printer says what the arguments of printf, or of one of its kin, are: a letter for each.
// They are f for a stream, b for a buffer, n for its size, % for a format, v for a va_list and a for what is printed.
type printer struct {
	params string
	format string // unless it takes one
}

var printers = map[string]printer{
	"printf": {params: "%"}, "fprintf": {params: "f%"}, "vprintf": {params: "%v"}, "vfprintf": {params: "f%v"},
	"sprintf": {params: "b%"}, "snprintf": {params: "bn%"}, "vsprintf": {params: "b%v"}, "vsnprintf": {params: "bn%v"},
	"puts": {"a", "%s\n"}, "fputs": {"af", "%s"}, "putchar": {"a", "%c"}, "putc": {"af", "%c"}, "fputc": {"af", "%c"},
	"fflush": {}, "perror": {},
}

// print lowers a call of a printer, given its arguments.
func (f *function) print(e *syntax.Expr, args []value, target *cfg.Var, used bool) value {
	p := printers[plainName(e.Func)]
	if used && !strings.HasPrefix(p.params, "b") { // a program that looks for a failure may ask for its cause
		f.setErrno(e, integer(errnoAnyOrNone))
	}
	if plainName(e.Func) == "perror" && len(args) == 1 && (f.checks(cfg.ValidAccess) || f.asks(property.NoDataRace)) {
		var none flow
		none, f.pending = f.fork(isNull(args[0].pointer()), e.Args[0].Brief()+" == NULL")
		f.readString(e, args[0], term.Num(-1))
		f.join(none)
	}
	if p.params == "" || len(args) < len(p.params) {
		return f.outside(e, prints, target, used)
	}
	text, format := &cfg.Print{Double: f.floatFormat(ctype.Double), LongDouble: f.floatFormat(ctype.LongDouble)}, p.format
	if format != "" {
		text.Format = f.literal([]byte(format+"\x00"), f.unit.Target.Char(), "a format", e.Pos).start()
	}
	shown, isLiteral, toBuffer := true, true, p.params[0] == 'b'
	// A string is read if that is checked or may race, and to draw the inputs in it that a buffer gets.
	read := func(s value, most *term.Term) {
		if toBuffer || f.checks(cfg.ValidAccess) || f.asks(property.NoDataRace) {
			f.readString(e, s, most)
		}
	}
	for i, v := range args {
		switch arg := e.Args[i]; (p.params + strings.Repeat("a", len(args)))[i] {
		case 'f':
			text.Errors = arg.Op == syntax.Name && arg.Var.Name == "stderr"
			shown = text.Errors || arg.Op == syntax.Name && arg.Var.Name == "stdout"
		case '%':
			if text.Format, isLiteral = v.pointer(), arg.Uncast().IsString(); isLiteral {
				format = string(arg.Uncast().Args[0].Bytes())
			} else {
				read(v, term.Num(-1))
			}
		case 'v':
			if text.List = v.pointer(); arg.Type.IsRecord() || arg.Type.IsPointer() && arg.C.Elem.HasFields() {
				text.List = f.fetch(place{at: v.pointer(), typ: f.voidPointer(), e: arg}, nil).pointer()
			}
		case 'a':
			if v.typ.IsFloat() {
				v = f.cast(arg, v, syntax.TypeOf(f.unit.Target.Argument(arg.C)))
			}
			text.Args = append(text.Args, cfg.Pointer{Object: v.object, Offset: f.exact(v).term})
		}
	}
	switch isPlain := memory.IsPlain(format); {
	case !isPlain && toBuffer:
		f.unsupported(e, f.File.Rejectf(e.Pos, "this format is not supported: %s", e.Brief()))
	case !isLiteral || !isPlain || text.List.Object != nil:
		if f.checks(cfg.ValidAccess) {
			f.assumption("the format of " + e.Brief() + " fits its arguments, has no %n, and prints only valid strings")
		} else if f.asks(property.NoDataRace) {
			f.assumption("no string that " + e.Brief() + " prints is written meanwhile")
		}
	}
	if f.demandDirectives(e, format, text, read); toBuffer {
		return f.format(e, args, text, p.params[1] == 'n')
	}
	result := f.outside(e, prints, target, used)
	if shown {
		f.pending[0].Print = text
	}
	return result
}

// demandDirectives demands of the arguments what a format says of them.
func (f *function) demandDirectives(e *syntax.Expr, format string, text *cfg.Print, read func(s value, most *term.Term)) {
	args := text.Args
	for _, d := range memory.Directives(format) {
		switch {
		case d.Verb == 'n':
			f.unsupported(e, f.File.Rejectf(e.Pos, "%%n is not supported: %s", e.Brief()))
		case text.List.Object != nil:
		case len(args) < d.Arguments:
			if f.checks(cfg.Defined) {
				f.demand(cfg.Defined, e, term.False, nil)
			}
			return
		case d.Verb == 's':
			s := args[d.Arguments-1]
			most := term.Num(int64(d.Precision))
			if d.Precision == memory.Given {
				most = args[d.Arguments-2].Offset
			}
			read(value{term: s.Offset, object: s.Object, typ: syntax.Pointer()}, most)
			fallthrough
		default:
			args = args[d.Arguments:]
		}
	}
}

// readString reads the string s, or most bytes of it unless that is negative.
func (f *function) readString(e *syntax.Expr, s value, most *term.Term) {
	s = pointerValue(s.pointer())
	o := f.named[s.object]
	switch {
	case s.term.Is(0) && o != nil && o.isString:
	case most.Is(-1):
		f.callModel(e, "strlen", s)
	default:
		f.callModel(e, "strnlen", s, anyOf(most, syntax.Int()))
	}
}

// format lowers sprintf and its kin. It learns the length first, to check the bytes that are written.
func (f *function) format(e *syntax.Expr, args []value, text *cfg.Print, isBounded bool) value {
	length, buffer := f.temporary(syntax.Int()), args[0].pointer()
	edge := func(room *term.Term) {
		op := &cfg.Mem{Op: cfg.Format, At: buffer, Length: room}
		f.step(&cfg.Edge{Kind: cfg.Memory, Var: length, Mem: op, Print: text, Pos: e.Pos, Text: e.Brief()})
	}
	edge(term.Num(0))
	written := term.Add(length.Term, term.Num(1))
	if isBounded {
		room := f.exact(f.cast(e, args[1], f.sizeType())).term
		written = term.Ite(term.Lt(room, written), room, written)
	}
	f.access(place{at: buffer, e: e}, written, true)
	edge(written)
	return held(length, syntax.Int())
}
