package sample

import (
	"fmt"
	"strings"
)

// fault returns a line at which some runs violate memory safety, in a way that gcc's sanitizers see.
// Whether a run does depends on key alone, which nothing else reads.
func (b *builder) fault() string {
	whole, movable, block := b.some(global, stack, heap), b.some(stack, heap), b.some(heap)
	type fault struct{ name, code string }
	f := pick(b.generator,
		fault{"a write past the end", fmt.Sprintf("%s[key %% %d + 1] = 1;", whole.name, whole.length)},
		fault{"a loop that goes one too far", fmt.Sprintf("for (int i = 0; i <= %d; i++) checksum += %s[i];", whole.length, whole.name)},
		fault{"a read before the start", fmt.Sprintf("checksum += %s[(int)(key %% 2) - 1];", movable.name)},
		fault{"a fill that is too long", fmt.Sprintf("memset(%s, 0, %d * sizeof *%[1]s + key %% 2);", whole.name, whole.length)},
		fault{"no room for the end of a string", fmt.Sprintf(`strcpy(text, key %% 2 ? "%s" : "a");`, strings.Repeat("x", b.room))},
		fault{"a use after free", fmt.Sprintf("{ free(%s); checksum += %[1]s[0]; }", block.name)},
		fault{"a second free", fmt.Sprintf("{ free(%s); free(%[1]s); }", block.name)},
		fault{"a free within a block", fmt.Sprintf("free((char *)list + %d);", 1+b.IntN(4))},
		fault{"a node that has been freed", "{ struct node *first = list; pop(&list); checksum += first->value; }"},
		fault{"a walk off the end of the list", "{ struct node *n = list; while (n) n = n->next; checksum += n->value; }"},
		fault{"a local after its block", "{ int *p; { int inner[2] = {1, 2}; p = inner; } checksum += *p; }"},
		fault{"a lost block", "for (int i = 0; i < 4; i++) push(NULL, i);"})
	// The condition is on higher bits of key than the fault is.
	return fmt.Sprintf("if (key / 64 %% 4 == %d) %s // FAULT: %s", b.IntN(4), f.code, f.name)
}
