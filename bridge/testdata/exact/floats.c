// All assertions hold but those that say FAILS.
#include <assert.h>
#include <math.h>
#include <string.h>
float __VERIFIER_nondet_float(void);
int __VERIFIER_nondet_int(void);

static float clamp(float x, float most) { return x > most ? most : x < -most ? -most : x; }

int main(void) {
  float x = __VERIFIER_nondet_float(), level = 0;
  unsigned bits;
  memcpy(&bits, &x, sizeof bits);
  assert(isnan(x) == ((bits & 0x7fffffff) > 0x7f800000));

  while (__VERIFIER_nondet_int()) {
    level = clamp(level + x, 8);
    assert(!(level > 8));
    if (!isnan(level))
      assert((int)level + 8 >= 0);
  }
  if (x >= 1 && x <= 2)
    assert(x + 16777216.0f != 16777216.0f); // FAILS
  assert(level <= 8); // FAILS
}
