// Only the entries below the top have been written, and an error code says whether there is a new one.
int __VERIFIER_nondet_int(void);

struct stack {
  unsigned top;
  struct { int kind, count; } entries[40];
};

static int push(struct stack *s, int kind) {
  if (s->top >= 40) return -1;
  s->entries[s->top].kind = kind;
  s->entries[s->top++].count = 0;
  return 0;
}

int main(void) {
  struct stack s;
  int pushed = 0;
  s.top = 0;
  while (__VERIFIER_nondet_int()) {
    if (push(&s, __VERIFIER_nondet_int()) < 0) return 1;
    pushed++;
    for (int i = s.top - 1; i >= 0; i--)
      if (s.entries[i].kind == 1) return s.entries[i].count;
  }
  return pushed;
}
