package sample

import (
	"fmt"
	"math/rand/v2"
	"slices"
)

// A buffer is a row of integers that all have a value.
type buffer struct {
	name   string // an array or a pointer
	elem   integer
	length int
	home   home
}

// A home says where a buffer lies.
type home uint8

const (
	global home = iota
	stack
	heap
	member // of a struct, so that an index just outside it may stay within the object
)

// A builder writes a program with memory. Its buffers, its list and its string live from their declaration to the end of main.
type builder struct {
	*generator
	buffers []buffer
	room    int // of the string
}

const listFunctions = `
struct node { int value; struct node *next; };

static struct node *push(struct node *list, int value) {
  struct node *n = malloc(sizeof *n);
  if (!n) abort();
  *n = (struct node){value, list};
  return n;
}

static void pop(struct node **list) {
  struct node *n = *list;
  *list = n->next;
  free(n);
}`

// Memory returns the program of a seed that has arrays, structs, pointers, strings and the heap. All its runs end.
// If it is faulty it has one line more, at which some runs make an invalid access or free, or lose a block.
func Memory(seed uint64, faulty bool) string {
	b := &builder{generator: &generator{Rand: rand.New(rand.NewPCG(seed, 'M')), inputs: []integer{unsignedInt}}}
	b.line("%s\n", listFunctions)
	table := b.newBuffer(global)
	b.line("%s %s[%d] = {%s};", table.elem.name, table.name, table.length, b.constant().text)
	b.block("\nint main(void)", func() {
		b.line("const unsigned key = __VERIFIER_nondet_uint();")
		b.input()
		b.input()
		b.room = 4 + b.IntN(8)
		b.line(`char text[%d] = "ab";`, b.room)
		b.line("struct node *list = push(NULL, 1);")
		b.local()
		b.allocate()
		b.uses(1 + b.IntN(4))
		if fault := b.fault(); faulty {
			b.line("%s", fault)
		}
		b.uses(1 + b.IntN(3))
		b.finish()
	})
	return b.file("assert", "limits", "stdio", "stdlib", "string")
}

func (b *builder) newBuffer(h home) buffer {
	a := buffer{b.name("a"), pick(b.generator, integers[:4]...), 1 + b.IntN(9), h}
	if b.IntN(2) == 0 {
		a.elem = pick(b.generator, integers[5:9]...)
	}
	if h == member {
		a.name += ".cells"
	}
	b.buffers = append(b.buffers, a)
	return a
}

// some returns a buffer in one of the homes, or in any if none is given.
func (b *builder) some(homes ...home) buffer {
	return pick(b.generator, slices.DeleteFunc(slices.Clone(b.buffers), func(a buffer) bool { return homes != nil && !slices.Contains(homes, a.home) })...)
}

// pure returns an expression without effects, so that the order of evaluation does not matter.
func (b *builder) pure() string {
	return (&expression{generator: b.generator, readable: b.locals}).any(1).text
}

func (b *builder) element(a buffer) string {
	index := pick(b.generator, fmt.Sprint(b.IntN(a.length)), fmt.Sprintf("(unsigned)%s %% %d", b.pure(), a.length))
	return fmt.Sprintf(pick(b.generator, "%s[%s]", "%s[%s]", "*(%s + %s)"), a.name, index)
}

func (b *builder) local() {
	a := b.newBuffer(stack)
	b.line("%s %s[%d] = {%s};", a.elem.name, a.name, a.length, b.pure())
}

func (b *builder) record() {
	a := b.newBuffer(member)
	name := a.name[:len(a.name)-len(".cells")]
	b.line("struct { char tag; %s cells[%d]; unsigned flags : 3; } %s = {.flags = %s};", a.elem.name, a.length, name, b.pure())
	b.mix(name + ".flags")
}

func (b *builder) allocate() {
	a, zeroed := b.newBuffer(heap), b.IntN(2) == 0
	b.line("%s *%s = %s sizeof *%[2]s);", a.elem.name, a.name, fmt.Sprintf(map[bool]string{true: "calloc(%d,", false: "malloc(%d *"}[zeroed], a.length))
	if b.line("if (!%s) abort();", a.name); !zeroed {
		b.line("for (int i = 0; i < %d; i++) %s[i] = i;", a.length, a.name)
	}
}

func (b *builder) uses(count int) {
	for range count {
		pick(b.generator, b.local, b.record, b.allocate, b.write, b.write, b.read, b.walk, b.copy, b.grow, b.append, b.link)()
	}
}

func (b *builder) write() { b.line("%s = %s;", b.element(b.some()), b.pure()) }

func (b *builder) read() { b.line("if (%s) checksum += %s;", b.pure(), b.element(b.some())) }

func (b *builder) walk() {
	a := b.some()
	b.line("for (%s *p = %s; p < %[2]s + %d; p++) checksum += *p;", a.elem.name, a.name, a.length)
}

func (b *builder) copy() {
	to, from := b.some(), b.some()
	bytes := 1 + b.IntN(min(to.length*to.elem.bits, from.length*from.elem.bits)/8)
	b.line(pick(b.generator, "memmove(%[1]s, %[2]s, %[3]d);", "memset(%[1]s, %[2]s[0], %[3]d);"), to.name, from.name, bytes)
}

func (b *builder) grow() {
	a := &b.buffers[slices.Index(b.buffers, b.some(heap))]
	a.length++
	b.line("if (!(%s = realloc(%[1]s, %d * sizeof *%[1]s))) abort();", a.name, a.length)
	b.line("%s[%d] = 0;", a.name, a.length-1)
}

func (b *builder) append() {
	b.line(`if (strlen(text) + 2 < sizeof text) strcat(text, %s ? "c" : "de");`, b.pure())
}

// link changes the list, which never becomes empty.
func (b *builder) link() {
	b.line("%s", pick(b.generator,
		fmt.Sprintf("for (int i = 0; i < %d; i++) list = push(list, i);", 1+b.IntN(3)),
		fmt.Sprintf("if (%s) list->next = push(list->next, 7);", b.pure()),
		"if (list->next) pop(&list);"))
}

func (b *builder) finish() {
	for _, a := range b.buffers {
		if b.mix(b.element(a)); a.home == heap {
			b.line("free(%s);", a.name)
		}
	}
	b.line("for (; list; pop(&list)) checksum += list->value;")
	b.line(`printf("%%llu %%s\n", checksum, text);`)
	b.line("return 0;")
}
