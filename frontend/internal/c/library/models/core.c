/* The models that the lowering itself relies on. */
#include "model.h"
#include <stdlib.h>
#include <string.h>

size_t strlen(const char *s) {
  size_t n = 0;
  while (s[n]) n++;
  return n;
}

size_t strnlen(const char *s, size_t most) {
  size_t n = 0;
  while (n < most && s[n]) n++;
  return n;
}

/* Like the GNU C library, it frees a block that is given the size 0. The block always moves. */
void *realloc(void *p, size_t size) {
  size_t old = __bicorn_block_size(p);
  if (p && size == 0) {
    free(p);
    return NULL;
  }
  void *q = malloc(size);
  if (q) {
    memmove(q, p, old < size ? old : size);
    free(p);
  }
  return q;
}

/* The argv of main: so many strings of any length, and a null pointer. */
char **__bicorn_arguments(int count) {
  char **strings = __bicorn_foreign(((size_t)count + 1) * sizeof *strings);
  for (int i = 0; i < count; i++) {
    size_t length = __VERIFIER_nondet_ushort();
    strings[i] = __bicorn_foreign(length + 1);
    strings[i][length] = 0;
  }
  strings[count] = NULL;
  return strings;
}
