/* The exact functions of math.h that are no single operation. The lowering knows those that are, such as floor and sqrt. */
#include "model.h"
#include <math.h>

float fminf(float x, float y) { return x <= y || isnan(y) ? x : y; }
double fmin(double x, double y) { return x <= y || isnan(y) ? x : y; }
long double fminl(long double x, long double y) { return x <= y || isnan(y) ? x : y; }

float fmaxf(float x, float y) { return x >= y || isnan(y) ? x : y; }
double fmax(double x, double y) { return x >= y || isnan(y) ? x : y; }
long double fmaxl(long double x, long double y) { return x >= y || isnan(y) ? x : y; }

int __fpclassifyf(float x) { return fpclassify(x); }
int __fpclassify(double x) { return fpclassify(x); }
int __fpclassifyl(long double x) { return fpclassify(x); }

#define DIFFERENCE \
  __typeof__(x) d = x <= y ? 0 : x - y; \
  if (isinf(d) && isfinite(x) && isfinite(y)) __bicorn_errno(ERANGE); \
  return d
float fdimf(float x, float y) { DIFFERENCE; }
double fdim(double x, double y) { DIFFERENCE; }
long double fdiml(long double x, long double y) { DIFFERENCE; }

#define MODULO(f) \
  __typeof__(x) r = remainder##f(fabs##f(x), fabs##f(y)); \
  return copysign##f(r < 0 ? r + fabs##f(y) : r, x)
float fmodf(float x, float y) { MODULO(f); }
double fmod(double x, double y) { MODULO(); }
long double fmodl(long double x, long double y) { MODULO(l); }

#define FRACTION(f) \
  *whole = trunc##f(x); \
  return copysign##f(isinf(x) ? 0 : x - trunc##f(x), x)
float modff(float x, float *whole) { FRACTION(f); }
double modf(double x, double *whole) { FRACTION(); }
long double modfl(long double x, long double *whole) { FRACTION(l); }

#define NORMALISE \
  int n = 0; \
  if (x != 0 && isfinite(x)) { \
    for (; x >= 1 || x <= -1; n++) x /= 2; \
    for (; x < 0.5f && x > -0.5f; n--) x *= 2; \
  } \
  *exponent = n; \
  return x
float frexpf(float x, int *exponent) { NORMALISE; }
double frexp(double x, int *exponent) { NORMALISE; }
long double frexpl(long double x, int *exponent) { NORMALISE; }

/* No double stays finite and apart from zero over more doublings. */
#define SPAN 2200

/* Only the last step rounds, even where a long double is no wider than a double. */
static long double scaled(long double x, int n) {
  long double factor = 1;
  for (int i = 0; i < n && i < SPAN; i++) x *= 2;
  for (int i = 0; i > n && i > -SPAN; i--)
    if (x >= 1 || x <= -1) x /= 2;
    else factor /= 2;
  return x * factor;
}

#define SCALE \
  __typeof__(x) y = scaled(x, n); \
  if (x != 0 && isfinite(x) && (y == 0 || isinf(y))) __bicorn_errno(ERANGE); \
  return y
float ldexpf(float x, int n) { SCALE; }
double ldexp(double x, int n) { SCALE; }
float scalbnf(float x, int n) { SCALE; }
double scalbn(double x, int n) { SCALE; }

/* A number that does not fit gives the least value, as on x86. */
#define WHOLE(value, least) \
  __typeof__(x) r = value; \
  if (r >= least && r < -(__typeof__(x))least) return r; \
  return least
long lroundf(float x) { WHOLE(roundf(x), LONG_MIN); }
long lround(double x) { WHOLE(round(x), LONG_MIN); }
long lroundl(long double x) { WHOLE(roundl(x), LONG_MIN); }
long lrintf(float x) { WHOLE(rintf(x), LONG_MIN); }
long lrint(double x) { WHOLE(rint(x), LONG_MIN); }
long lrintl(long double x) { WHOLE(rintl(x), LONG_MIN); }
long long llroundf(float x) { WHOLE(roundf(x), LLONG_MIN); }
long long llround(double x) { WHOLE(round(x), LLONG_MIN); }
long long llroundl(long double x) { WHOLE(roundl(x), LLONG_MIN); }
long long llrintf(float x) { WHOLE(rintf(x), LLONG_MIN); }
long long llrint(double x) { WHOLE(rint(x), LLONG_MIN); }
long long llrintl(long double x) { WHOLE(rintl(x), LLONG_MIN); }
