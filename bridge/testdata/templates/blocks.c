// Words are read from bytes, a block at a time and then the rest.
#include <string.h>
unsigned __VERIFIER_nondet_uint(void);

int main(void) {
  unsigned char data[300], *p = data;
  unsigned n = __VERIFIER_nondet_uint() % 301, sum = 0, word;
  for (unsigned i = 0; i < n; i++) data[i] = __VERIFIER_nondet_uint();
  for (unsigned blocks = n / 4; blocks > 0; blocks--, p += 4) {
    memcpy(&word, p, sizeof word);
    sum = sum * 2654435761u ^ word;
  }
  for (n %= 4; n > 0; n--) sum += *p++;
  return sum == 0;
}
