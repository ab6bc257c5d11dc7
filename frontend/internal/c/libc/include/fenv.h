#ifndef _FENV_H
#define _FENV_H 1
#include <bits/base.h>
typedef unsigned short fexcept_t;
typedef struct { unsigned __state[__BY_MODEL(8, 7)]; } fenv_t;
#define FE_DFL_ENV ((const fenv_t *)-1)

#define FE_INVALID 1
#define FE_DIVBYZERO 4
#define FE_OVERFLOW 8
#define FE_UNDERFLOW 16
#define FE_INEXACT 32
#define FE_ALL_EXCEPT 61
#define FE_TONEAREST 0
#define FE_DOWNWARD 1024
#define FE_UPWARD 2048
#define FE_TOWARDZERO 3072
int feclearexcept(int), fegetexceptflag(fexcept_t *, int), feraiseexcept(int), fesetexceptflag(const fexcept_t *, int), fetestexcept(int);
int fegetround(void), fesetround(int), fegetenv(fenv_t *), feholdexcept(fenv_t *), fesetenv(const fenv_t *), feupdateenv(const fenv_t *);

#ifdef __USE_GNU
int fesetexcept(int), fetestexceptflag(const fexcept_t *, int), feenableexcept(int), fedisableexcept(int), fegetexcept(void);
#endif
#endif
