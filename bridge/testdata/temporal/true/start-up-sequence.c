// ltl: "stage == 0" U ("stage == 1" U G "stage == 2")
#include <stdlib.h>
int stage;
int main(void) {
  int tries = 3;
  stage = 1;
  while (tries > 0 && !__VERIFIER_nondet_int()) tries--;
  if (tries == 0) tries = -1;
  stage = 2;
}
