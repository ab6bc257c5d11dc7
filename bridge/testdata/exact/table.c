// An encoder looks up stirred bits in a table. All assertions hold but those that say FAILS.
#include <assert.h>
unsigned __VERIFIER_nondet_uint(void);

static const char digits[] = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";

int main(void) {
  unsigned state = 1, length = 0;
  char first = '0', second = '0';
  for (; length < 60 && __VERIFIER_nondet_uint(); length += 2) {
    state = (state ^ __VERIFIER_nondet_uint()) * 16777619u;
    first = digits[state >> 27], second = digits[state >> 22 & 31];
  }
  assert(length <= 60 && first >= '0' && second <= 'Z');
  assert(first != 'Z'); // FAILS
}
