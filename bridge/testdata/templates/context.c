// A buffer within a struct is filled by a copy.
#include <string.h>
unsigned __VERIFIER_nondet_uint(void);

int main(void) {
  unsigned char input[200] = {1};
  struct { unsigned sum; unsigned char block[64]; unsigned used; } c;
  c.sum = 0;
  c.used = __VERIFIER_nondet_uint() % 65;
  memcpy(c.block, input, c.used);
  for (; c.used > 0; c.used--) c.sum += c.block[c.used - 1];
  return c.sum == 0;
}
