#ifndef _COMPLEX_H
#define _COMPLEX_H 1
#include <bits/base.h>
#define complex _Complex
#define _Complex_I (1.0iF)
#define I _Complex_I
#define CMPLX(x, y) __builtin_complex((double)(x), (double)(y))
#define CMPLXF(x, y) __builtin_complex((float)(x), (float)(y))
#define CMPLXL(x, y) __builtin_complex((long double)(x), (long double)(y))

_Complex double cacos(_Complex double), casin(_Complex double), catan(_Complex double), ccos(_Complex double), csin(_Complex double);
_Complex double ctan(_Complex double), cacosh(_Complex double), casinh(_Complex double), catanh(_Complex double), ccosh(_Complex double);
_Complex double csinh(_Complex double), ctanh(_Complex double), cexp(_Complex double), clog(_Complex double);
_Complex double cpow(_Complex double, _Complex double), csqrt(_Complex double), conj(_Complex double), cproj(_Complex double);
double cabs(_Complex double), carg(_Complex double), cimag(_Complex double), creal(_Complex double);
_Complex float cacosf(_Complex float), casinf(_Complex float), catanf(_Complex float), ccosf(_Complex float), csinf(_Complex float);
_Complex float ctanf(_Complex float), cacoshf(_Complex float), casinhf(_Complex float), catanhf(_Complex float), ccoshf(_Complex float);
_Complex float csinhf(_Complex float), ctanhf(_Complex float), cexpf(_Complex float), clogf(_Complex float);
_Complex float cpowf(_Complex float, _Complex float), csqrtf(_Complex float), conjf(_Complex float), cprojf(_Complex float);
float cabsf(_Complex float), cargf(_Complex float), cimagf(_Complex float), crealf(_Complex float);
_Complex long double cacosl(_Complex long double), casinl(_Complex long double), catanl(_Complex long double), ccosl(_Complex long double);
_Complex long double csinl(_Complex long double), ctanl(_Complex long double), cacoshl(_Complex long double), casinhl(_Complex long double);
_Complex long double catanhl(_Complex long double), ccoshl(_Complex long double), csinhl(_Complex long double), ctanhl(_Complex long double);
_Complex long double cexpl(_Complex long double), clogl(_Complex long double), cpowl(_Complex long double, _Complex long double);
_Complex long double csqrtl(_Complex long double), conjl(_Complex long double), cprojl(_Complex long double);
long double cabsl(_Complex long double), cargl(_Complex long double), cimagl(_Complex long double), creall(_Complex long double);

#ifdef __USE_GNU
_Complex double clog10(_Complex double);
_Complex float clog10f(_Complex float);
_Complex long double clog10l(_Complex long double);
#endif
#endif
