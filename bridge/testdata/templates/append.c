// Copies fill a buffer from its start, and a larger one takes over what they have written.
#include <stdlib.h>
#include <string.h>
unsigned __VERIFIER_nondet_uint(void);

int main(void) {
  char piece[64] = "piece", *text = malloc(100);
  size_t first = __VERIFIER_nondet_uint() % 64, second = __VERIFIER_nondet_uint() % 64;
  if (!text) return 1;
  memcpy(text, piece, first);
  if (first + second > 100 && !(text = realloc(text, first + second))) return 1;
  memcpy(text + first, piece, second);
  for (size_t i = 0; i < first + second; i++)
    if (text[i] == ' ') return 2;
  return 0;
}
