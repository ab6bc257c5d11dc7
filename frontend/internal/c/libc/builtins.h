#define _GNU_SOURCE
#include <complex.h>
#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <wctype.h>

long __builtin_expect(long, long), __builtin_expect_with_probability(long, long, double);
void __builtin_trap(void), __builtin_unreachable(void), __builtin_prefetch(const void *, ...);
void *__builtin_assume_aligned(const void *, size_t, ...), *__builtin_return_address(unsigned), *__builtin_frame_address(unsigned);
void *__builtin_alloca_with_align(size_t, size_t), *__builtin_extract_return_addr(void *);
size_t __builtin_object_size(const void *, int), __builtin_dynamic_object_size(const void *, int);
void __builtin_va_start(), __builtin_va_end(), __builtin_va_copy();
const char *__builtin_FILE(void), *__builtin_FUNCTION(void);

#define BITS(name, sign) int __builtin_##name(sign int), __builtin_##name##l(sign long), __builtin_##name##ll(sign long long);
BITS(clz, unsigned) BITS(ctz, unsigned) BITS(popcount, unsigned) BITS(parity, unsigned) BITS(clrsb, signed) BITS(ffs, signed)
uint16_t __builtin_bswap16(uint16_t);
uint32_t __builtin_bswap32(uint32_t);
uint64_t __builtin_bswap64(uint64_t);
#ifdef __SIZEOF_INT128__
unsigned __int128 __builtin_bswap128(unsigned __int128);
#endif

#define TYPED(name, type) _Bool __builtin_##name##_overflow(type, type, type *);
#define WIDTHS(name, sign) TYPED(name, sign int) TYPED(name##l, sign long) TYPED(name##ll, sign long long)
#define OVERFLOW(op) _Bool __builtin_##op##_overflow(), __builtin_##op##_overflow_p(); WIDTHS(s##op, signed) WIDTHS(u##op, unsigned)
OVERFLOW(add) OVERFLOW(sub) OVERFLOW(mul)

#define REAL(suffix, type) \
  type __builtin_inf##suffix(void), __builtin_huge_val##suffix(void), __builtin_nans##suffix(const char *), __builtin_powi##suffix(type, int);
REAL(, double) REAL(f, float) REAL(l, long double)

#define CHECKED(name, type, ...) type __builtin___##name##_chk(type, __VA_ARGS__, size_t);
CHECKED(memcpy, void *, const void *, size_t) CHECKED(memmove, void *, const void *, size_t) CHECKED(mempcpy, void *, const void *, size_t)
CHECKED(memset, void *, int, size_t) CHECKED(strcpy, char *, const char *) CHECKED(stpcpy, char *, const char *) CHECKED(strcat, char *, const char *)
CHECKED(strncpy, char *, const char *, size_t) CHECKED(stpncpy, char *, const char *, size_t) CHECKED(strncat, char *, const char *, size_t)
