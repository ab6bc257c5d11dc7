/* Seeded arguments for the functions of the C library. */
#define _GNU_SOURCE
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static unsigned long long state = 1;

static unsigned below(unsigned n) {
  state = state * 6364136223846793005ULL + 1442695040888963407ULL;
  return (state >> 33) % n;
}

/* Mostly near a power of two, or with many zeros at one end. */
static unsigned long long edgy(void) {
  below(1);
  unsigned long long bits = state ^ state >> 29, power = 1ULL << below(64);
  unsigned long long kinds[] = {bits, bits % power, bits * power, power + below(3) - 1, -power, below(3)};
  return kinds[below(6)];
}

/* Puts up to most of the pieces, which a | ends, in a row. */
static char *text(char *to, const char *pieces, unsigned most) {
  unsigned size = 0, length = 0;
  while (pieces[size]) size++;
  for (unsigned n = below(most + 1); n > 0; n--) {
    unsigned i = below(size);
    while (i > 0 && pieces[i - 1] != '|') i--;
    while (pieces[i] != '|') to[length++] = pieces[i++];
  }
  to[length] = 0;
  return to;
}

#define SHOW(x) printf("%s = %lld\n", #x, (long long)(x))
