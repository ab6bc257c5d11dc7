// The loop goes one step too far, and one path forgets to free.
#include <stdlib.h>

extern int __VERIFIER_nondet_int(void);

int main(void) {
  double *weights = malloc(3 * sizeof *weights);
  if (!weights) return 1;
  int last = __VERIFIER_nondet_int();
  if (last > 3) return 1;
  for (int i = 0; i <= last; i++) {
    double *p = weights + i;
    *p = 0.5;
  }
  free(weights);
  return 0;
}
