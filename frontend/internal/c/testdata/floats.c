/* Floating-point numbers in three formats. */
#include <fenv.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static const double table[] = {0.1, -2.5e-310, 1e300, 3};
static float third = 1.0f / 3, ends[] = {-INFINITY, NAN, -NAN};
static double mean(const double *v, int n) { double sum = 0; while (n--) sum += v[n]; return sum / 2; }

int main(void) {
  float f = 16777216;
  double d = 0.1, zero = 0, nan = zero / zero;
  long double l = 1;
  f++, l /= 3;
  printf("%.1f %.20f %.25Lf %.10g\n", f, d + 0.2, l, third);
  printf("%d %d %d %d %d %d\n", d + 0.2 == 0.3, (float)d == d, nan != nan, nan < 1 || nan >= 1, !zero, -zero == zero);
  printf("%g %g %e %G %a %#.0f %8.3f|%-8.1e|%08.2f\n", 1 / -zero, table[1], table[2], 1e-5, d, 3.0, -d, 12345.678, -1.5);
  printf("%d %d %u %llu %d\n", (int)-2.9, (signed char)127.9, (unsigned)4e9, (unsigned long long)1.8e19, (_Bool)0.5);
  printf("%.0f %.0f %g %g\n", (float)18446744073709551615ULL, (double)9007199254740993LL, mean(table, 2), d > 0 ? d : 1);
  unsigned bits;
  memcpy(&bits, &third, sizeof bits);
  union { long double number; unsigned char byte[10]; } x = {-2.5L};
  printf("%x %x %x %x\n", bits, x.byte[7], x.byte[8], x.byte[9]);
  int i = 7;
  i *= 1.5;
  x.number *= i;
  printf("%d %Lg %g\n", i, x.number, (double)(float)table[2]);
  for (double v = -2.5; v < 2; v += 2)
    printf("%g %g %g %g %g %g %g %g\n", floor(v), ceil(v), trunc(v), round(v), rint(v), fabs(v), copysign(3, v), remainder(v, 2));
  printf("%.17g %.9g %.20Lg %g\n", sqrt(d), sqrtf(third), sqrtl(l), fma(d, 10, -1));
  for (int k = 0; k < 3; k++)
    printf("%d %d %d %d %d\n", isinf(ends[k]), !!isnan(ends[k]), !!signbit(ends[k]), fpclassify(ends[k]), isunordered(ends[k], d));
  printf("%d %d %d %d\n", fpclassify(table[1]), fpclassify(zero), !!isnormal(d), !!signbit(copysign(nan, -1)));
  union { float number; unsigned bits; } odd = {.bits = 0xffc01234}, changed[] = {{-odd.number}, {fabsf(odd.number)}, {copysignf(odd.number, -1)}};
  printf("%x %x %x %a %a\n", changed[0].bits, changed[1].bits, changed[2].bits, 0x3p-1074 + zero, 0x1.8p-1023 + zero);
  fesetround(FE_UPWARD);
  f += third;
  int direction = fegetround();
  fesetround(FE_TONEAREST);
  printf("%.1f %d\n", f, direction == FE_UPWARD);
}
