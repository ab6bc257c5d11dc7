// Tricks from the textbooks. All assertions hold but those that say FAILS.
#include <assert.h>
#include <stdint.h>
uint32_t __VERIFIER_nondet_uint(void);
int __VERIFIER_nondet_int(void);

int main(void) {
  uint32_t x = __VERIFIER_nondet_uint(), y = __VERIFIER_nondet_uint();
  int a = __VERIFIER_nondet_int(), b = __VERIFIER_nondet_int();

  assert((x & (x - 1)) == x - (x & -x));
  assert((x & y) + ((x ^ y) >> 1) == ((uint64_t)x + y) / 2);
  assert((b ^ ((a ^ b) & -(a < b))) == (a < b ? a : b));
  assert(((a ^ b) < 0) == ((a < 0) != (b < 0)));
  assert((((uint32_t)a + (a >> 31)) ^ (a >> 31)) == (a < 0 ? -(uint32_t)a : a));

  uint32_t p = x, q = y;
  p ^= q, q ^= p, p ^= q;
  assert(p == y && q == x);

  uint32_t up = x - 1;
  up |= up >> 1, up |= up >> 2, up |= up >> 4, up |= up >> 8, up |= up >> 16, up++;
  assert((up & (up - 1)) == 0);
  assert(x - 1 >= 1u << 31 || (up >= x && up / 2 < x));

  int has_zero_byte = ((x - 0x01010101u) & ~x & 0x80808080u) != 0;
  assert(has_zero_byte == !(x & 0xff && x & 0xff00 && x & 0xff0000 && x & 0xff000000));

  assert((x | y) - (x ^ y) != 0x8badf00d || x == y); // FAILS
}
