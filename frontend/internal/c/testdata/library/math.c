#include "random.h"
#include <float.h>
#include <math.h>

static const double special[] = {0, 0.5, 1.5, 2.5, 3, 0.1, 1e15 + 0.5, 1e300, DBL_MAX, DBL_MIN, 5e-324, 1e-40, INFINITY, HUGE_VAL, NAN};

static double number(void) {
  double x = below(2) ? special[below(15)] : (double)edgy() / (1 + below(1000));
  return below(2) && x == x ? -x : x;
}

static void show(const char *name, double x) {
  unsigned long long bits;
  memcpy(&bits, &x, sizeof x);
  printf("%s = %llx\n", name, x == x ? bits : 1);
}

#define REAL(x) show(#x, x)
#define TYPES(name, ...) REAL(name(__VA_ARGS__)), REAL(name##f(__VA_ARGS__)), REAL(name##l(__VA_ARGS__))

int main(void) {
  for (int turn = 0; turn < 60; turn++) {
    double x = number(), y = number(), whole;
    int n = below(2) ? below(20) - 10 : below(2400) - 1200, exponent;
    REAL(x), REAL(y);
    TYPES(fabs, x), TYPES(floor, x), TYPES(ceil, x), TYPES(trunc, x), TYPES(round, x);
    TYPES(rint, x), TYPES(nearbyint, x), TYPES(sqrt, x), TYPES(copysign, x, y), TYPES(fdim, x, y), TYPES(fma, x, y, 0.1);
    TYPES(fmod, x, y), TYPES(remainder, x, y);
    if ((float)x != 0 || (float)y != 0) TYPES(fmin, x, y), TYPES(fmax, x, y);
    if (fabs(x) < 2e9) TYPES(lround, x), TYPES(lrint, x), TYPES(llround, x), TYPES(llrint, x);
    REAL(modf(x, &whole)), REAL(whole), REAL(frexp(x, &exponent)), SHOW(isfinite(x) ? exponent : 0), REAL(ldexp(x, n)), REAL(scalbnf(x, n));
    SHOW(fpclassify(x)), SHOW(fpclassify((float)x)), SHOW(isnan(x)), SHOW(isinf(x)), SHOW(isfinite(x)), SHOW(isnormal(x)), SHOW(!signbit(x));
    SHOW(isless(x, y)), SHOW(islessequal(x, y)), SHOW(isgreater(x, y)), SHOW(isgreaterequal(x, y)), SHOW(islessgreater(x, y)), SHOW(isunordered(x, y));
    errno = 0, whole = sqrt(x), SHOW(errno);
    errno = 0, whole = fmod(x, y), SHOW(errno);
  }
}
