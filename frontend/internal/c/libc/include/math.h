#ifndef _MATH_H
#define _MATH_H 1
#include <bits/base.h>
#if __FLT_EVAL_METHOD__ == 2
typedef long double float_t, double_t;
#else
typedef float float_t;
typedef double double_t;
#endif
extern int signgam;
#define HUGE_VAL (__builtin_huge_val())
#define HUGE_VALF (__builtin_huge_valf())
#define HUGE_VALL (__builtin_huge_vall())
#define INFINITY (__builtin_inff())
#define NAN (__builtin_nanf(""))
#define fpclassify(x) __builtin_fpclassify(FP_NAN, FP_INFINITE, FP_NORMAL, FP_SUBNORMAL, FP_ZERO, x)
#define isinf(x) __builtin_isinf_sign(x)
#define isnan(x) __builtin_isnan(x)
#define isfinite(x) __builtin_isfinite(x)
#define isnormal(x) __builtin_isnormal(x)
#define signbit(x) __builtin_signbit(x)
#define isgreater(x, y) __builtin_isgreater(x, y)
#define isgreaterequal(x, y) __builtin_isgreaterequal(x, y)
#define isless(x, y) __builtin_isless(x, y)
#define islessequal(x, y) __builtin_islessequal(x, y)
#define islessgreater(x, y) __builtin_islessgreater(x, y)
#define isunordered(x, y) __builtin_isunordered(x, y)
#if defined __USE_MISC || defined __USE_XOPEN
#define M_E 2.71828182845904523536
#define M_LOG2E 1.44269504088896340736
#define M_LOG10E 0.434294481903251827651
#define M_LN2 0.693147180559945309417
#define M_LN10 2.30258509299404568402
#define M_PI 3.14159265358979323846
#define M_PI_2 1.57079632679489661923
#define M_PI_4 0.785398163397448309616
#define M_1_PI 0.318309886183790671538
#define M_2_PI 0.636619772367581343076
#define M_2_SQRTPI 1.12837916709551257389
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 0.707106781186547524402
#endif

#define FP_ILOGB0 (-2147483647 - 1)
#define FP_ILOGBNAN (-2147483647 - 1)
#define FP_NAN 0
#define FP_INFINITE 1
#define FP_ZERO 2
#define FP_SUBNORMAL 3
#define FP_NORMAL 4
#define MATH_ERRNO 1
#define MATH_ERREXCEPT 2
#define math_errhandling 3
double acos(double), asin(double), atan(double), atan2(double, double), cos(double), sin(double), tan(double), cosh(double), sinh(double);
double tanh(double), acosh(double), asinh(double), atanh(double), exp(double), frexp(double, int *), ldexp(double, int), log(double);
double log10(double), modf(double, double *), expm1(double), log1p(double), logb(double), exp2(double), log2(double), pow(double, double);
double sqrt(double), hypot(double, double), cbrt(double), ceil(double), fabs(double), floor(double), fmod(double, double);
double copysign(double, double), nan(const char *), erf(double), erfc(double), lgamma(double), tgamma(double), rint(double);
double nextafter(double, double), nexttoward(double, long double), remainder(double, double), scalbn(double, int), scalbln(double, long);
double nearbyint(double), round(double), trunc(double), remquo(double, double, int *), fdim(double, double), fmax(double, double);
double fmin(double, double), fma(double, double, double);
int ilogb(double), ilogbf(float), ilogbl(long double);
long lrint(double), lround(double), lrintf(float), lroundf(float), lrintl(long double), lroundl(long double);
long long llrint(double), llround(double), llrintf(float), llroundf(float), llrintl(long double), llroundl(long double);
float acosf(float), asinf(float), atanf(float), atan2f(float, float), cosf(float), sinf(float), tanf(float), coshf(float), sinhf(float);
float tanhf(float), acoshf(float), asinhf(float), atanhf(float), expf(float), frexpf(float, int *), ldexpf(float, int), logf(float);
float log10f(float), modff(float, float *), expm1f(float), log1pf(float), logbf(float), exp2f(float), log2f(float), powf(float, float);
float sqrtf(float), hypotf(float, float), cbrtf(float), ceilf(float), fabsf(float), floorf(float), fmodf(float, float);
float copysignf(float, float), nanf(const char *), erff(float), erfcf(float), lgammaf(float), tgammaf(float), rintf(float);
float nextafterf(float, float), nexttowardf(float, long double), remainderf(float, float), scalbnf(float, int), scalblnf(float, long);
float nearbyintf(float), roundf(float), truncf(float), remquof(float, float, int *), fdimf(float, float), fmaxf(float, float);
float fminf(float, float), fmaf(float, float, float);
long double acosl(long double), asinl(long double), atanl(long double), atan2l(long double, long double), cosl(long double);
long double sinl(long double), tanl(long double), coshl(long double), sinhl(long double), tanhl(long double), acoshl(long double);
long double asinhl(long double), atanhl(long double), expl(long double), frexpl(long double, int *), ldexpl(long double, int);
long double logl(long double), log10l(long double), modfl(long double, long double *), expm1l(long double), log1pl(long double);
long double logbl(long double), exp2l(long double), log2l(long double), powl(long double, long double), sqrtl(long double);
long double hypotl(long double, long double), cbrtl(long double), ceill(long double), fabsl(long double), floorl(long double);
long double fmodl(long double, long double), copysignl(long double, long double), nanl(const char *), erfl(long double), erfcl(long double);
long double lgammal(long double), tgammal(long double), rintl(long double), nextafterl(long double, long double);
long double nexttowardl(long double, long double), remainderl(long double, long double), scalbnl(long double, int);
long double scalblnl(long double, long), nearbyintl(long double), roundl(long double), truncl(long double);
long double remquol(long double, long double, int *), fdiml(long double, long double), fmaxl(long double, long double);
long double fminl(long double, long double), fmal(long double, long double, long double);

#if defined __USE_MISC || defined __USE_XOPEN
double j0(double), j1(double), jn(int, double), y0(double), y1(double), yn(int, double);
#endif

#ifdef __USE_MISC
int finite(double), isinff(float), finitef(float), isnanf(float), isinfl(long double), finitel(long double), isnanl(long double);
double drem(double, double), significand(double), gamma(double), lgamma_r(double, int *), scalb(double, double);
float dremf(float, float), significandf(float), j0f(float), j1f(float), jnf(int, float), y0f(float), y1f(float), ynf(int, float);
float gammaf(float), lgammaf_r(float, int *), scalbf(float, float);
long double dreml(long double, long double), significandl(long double), j0l(long double), j1l(long double), jnl(int, long double);
long double y0l(long double), y1l(long double), ynl(int, long double), gammal(long double), lgammal_r(long double, int *);
long double scalbl(long double, long double);
#endif

#ifdef __USE_GNU
#define FP_LLOGB0 __BY_MODEL((-9223372036854775807L - 1), (-2147483647L - 1))
#define FP_LLOGBNAN __BY_MODEL((-9223372036854775807L - 1), (-2147483647L - 1))
#define FP_INT_UPWARD 0
#define FP_INT_DOWNWARD 1
#define FP_INT_TOWARDZERO 2
#define FP_INT_TONEARESTFROMZERO 3
#define FP_INT_TONEAREST 4
void sincos(double, double *, double *), sincosf(float, float *, float *), sincosl(long double, long double *, long double *);
double exp10(double), nextdown(double), nextup(double), roundeven(double), fmaxmag(double, double), fminmag(double, double);
double fmaximum(double, double), fminimum(double, double), fmaximum_num(double, double), fminimum_num(double, double);
double fmaximum_mag(double, double), fminimum_mag(double, double), fmaximum_mag_num(double, double), fminimum_mag_num(double, double);
double getpayload(const double *), daddl(long double, long double), ddivl(long double, long double);
double dfmal(long double, long double, long double), dmull(long double, long double), dsqrtl(long double), dsubl(long double, long double);
long llogb(double), llogbf(float), llogbl(long double);
int canonicalize(double *, const double *), totalorder(const double *, const double *), totalordermag(const double *, const double *);
int setpayload(double *, double), setpayloadsig(double *, double), canonicalizef(float *, const float *);
int totalorderf(const float *, const float *), totalordermagf(const float *, const float *), setpayloadf(float *, float);
int setpayloadsigf(float *, float), canonicalizel(long double *, const long double *), totalorderl(const long double *, const long double *);
int totalordermagl(const long double *, const long double *), setpayloadl(long double *, long double);
int setpayloadsigl(long double *, long double);
float exp10f(float), nextdownf(float), nextupf(float), roundevenf(float), fmaxmagf(float, float), fminmagf(float, float);
float fmaximumf(float, float), fminimumf(float, float), fmaximum_numf(float, float), fminimum_numf(float, float);
float fmaximum_magf(float, float), fminimum_magf(float, float), fmaximum_mag_numf(float, float), fminimum_mag_numf(float, float);
float getpayloadf(const float *), fadd(double, double), fdiv(double, double), ffma(double, double, double), fmul(double, double);
float fsqrt(double), fsub(double, double), faddl(long double, long double), fdivl(long double, long double);
float ffmal(long double, long double, long double), fmull(long double, long double), fsqrtl(long double), fsubl(long double, long double);
long double exp10l(long double), nextdownl(long double), nextupl(long double), roundevenl(long double), fmaxmagl(long double, long double);
long double fminmagl(long double, long double), fmaximuml(long double, long double), fminimuml(long double, long double);
long double fmaximum_numl(long double, long double), fminimum_numl(long double, long double), fmaximum_magl(long double, long double);
long double fminimum_magl(long double, long double), fmaximum_mag_numl(long double, long double);
long double fminimum_mag_numl(long double, long double), getpayloadl(const long double *);
#endif
#endif
