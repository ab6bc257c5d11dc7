/* gcc computes with literals as it compiles, whatever the direction of rounding will be. */
#include <fenv.h>
#include <stdio.h>

int main(void) {
  volatile double one = 1, tenth = 0.1;
  fesetround(FE_UPWARD);
  double folded = 1.0 / 3, computed = one / 3;
  fesetround(FE_DOWNWARD);
  float narrowed = 0.1, converted = tenth;
  fesetround(FE_TONEAREST);
  printf("%a %a %a %a\n", folded, computed, narrowed, converted);
}
