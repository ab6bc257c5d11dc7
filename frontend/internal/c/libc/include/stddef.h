#ifdef __need_wint_t /* newlib asks the compiler for it */
typedef __WINT_TYPE__ wint_t;
#endif
#ifndef _STDDEF_H
#define _STDDEF_H
typedef __SIZE_TYPE__ size_t;
typedef __PTRDIFF_TYPE__ ptrdiff_t;
typedef __WCHAR_TYPE__ wchar_t;
typedef struct { _Alignas(__BIGGEST_ALIGNMENT__) long long __integer; long double __float;
#ifdef __i386__
  __float128 __quad;
#endif
} max_align_t;
#define NULL ((void *)0)
#define offsetof(type, member) __builtin_offsetof(type, member)
#endif
