#include "random.h"

#define WIDTHS(f) SHOW(f(x)), SHOW(f##l(x)), SHOW(f##ll(x))
#define INTO(op, type, a, b) { type r; SHOW(__builtin_##op##_overflow(a, b, &r)), SHOW(r), SHOW(__builtin_##op##_overflow_p(a, b, r)); }
#define CHECKED(op) { \
  int i; unsigned long u; \
  INTO(op, int, (int)x, (int)y) INTO(op, unsigned char, (short)x, (unsigned char)y) INTO(op, long long, x, (long long)y) INTO(op, unsigned long long, (int)x, y) \
  SHOW(__builtin_s##op##_overflow(x, y, &i)), SHOW(i), SHOW(__builtin_u##op##l_overflow(x, y, &u)), SHOW(u); \
}

int main(void) {
  for (int round = 0; round < 150; round++) {
    unsigned long long x = edgy(), y = edgy();
    WIDTHS(__builtin_popcount), WIDTHS(__builtin_parity), WIDTHS(__builtin_clrsb), WIDTHS(__builtin_ffs), WIDTHS(ffs);
    if ((unsigned)x) WIDTHS(__builtin_clz), WIDTHS(__builtin_ctz);
    if (x) SHOW(__builtin_clzll(x)), SHOW(__builtin_ctzll(x));
    SHOW(__builtin_bswap16(x)), SHOW(__builtin_bswap32(x)), SHOW(__builtin_bswap64(x));
    CHECKED(add) CHECKED(sub) CHECKED(mul)
  }
}
