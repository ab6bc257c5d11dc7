/* The heap beyond malloc and free, sorting and division. */
#include "model.h"

/* Like the GNU C library, it frees a block that is given the size 0. The block always moves, so each use of the old pointer is a fault. */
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

void *reallocarray(void *p, size_t count, size_t size) {
  if (!__builtin_mul_overflow_p(count, size, size)) return realloc(p, count * size);
  __bicorn_errno(ENOMEM);
  return NULL;
}

void *aligned_alloc(size_t alignment, size_t size) {
  if (alignment > 2 * sizeof(size_t)) __bicorn_unsupported();
  return malloc(size);
}

/* By insertion, which like the merge sort of the GNU library keeps equal elements in order. */
void qsort(void *base, size_t count, size_t size, int (*compare)(const void *, const void *)) {
  if (count < 2) return;
  char *first = base, *next = first, *spare = __builtin_alloca(size);
  for (size_t i = 1; i < count; i++) {
    next += size;
    for (char *at = next; at > first && compare(at - size, at) > 0; at -= size) {
      memcpy(spare, at, size);
      memmove(at, at - size, size);
      memcpy(at - size, spare, size);
    }
  }
}

void *bsearch(const void *key, const void *base, size_t count, size_t size, int (*compare)(const void *, const void *)) {
  for (size_t low = 0, high = count; low < high;) {
    size_t middle = low + (high - low) / 2;
    char *at = (char *)base + middle * size;
    int order = compare(key, at);
    if (!order) return at;
    if (order < 0) high = middle;
    else low = middle + 1;
  }
  return NULL;
}

#define DIVIDE(result, least) \
  __bicorn_require(b != 0 && (a != least || b != -1)); \
  return (result){a / b, a % b}

div_t div(int a, int b) { DIVIDE(div_t, INT_MIN); }
ldiv_t ldiv(long a, long b) { DIVIDE(ldiv_t, LONG_MIN); }
lldiv_t lldiv(long long a, long long b) { DIVIDE(lldiv_t, LLONG_MIN); }

intmax_t imaxabs(intmax_t a) {
  __bicorn_require(a != INTMAX_MIN);
  return a < 0 ? -a : a;
}
