/* What the drivers share. Each is correct as it stands, and has an off-by-one with -D SLIP=1. */
#include <stddef.h>

#ifndef SLIP
#define SLIP 0
#endif

unsigned char __VERIFIER_nondet_uchar(void);
unsigned __VERIFIER_nondet_uint(void);
int __VERIFIER_nondet_int(void);

/* Returns any number from 0 to most. */
static unsigned up_to(unsigned most) {
  unsigned n = __VERIFIER_nondet_uint();
  return n <= most ? n : most;
}

/* Gives n bytes any values. */
static void scramble(char *bytes, size_t n) {
  for (size_t i = 0; i < n; i++)
    bytes[i] = (char)__VERIFIER_nondet_uchar();
}
