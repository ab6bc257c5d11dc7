#ifndef _SYS_CDEFS_H
#define _SYS_CDEFS_H 1
#include <features.h>
#define __BEGIN_DECLS
#define __END_DECLS
#define __THROW
#define __THROWNL
#define __wur
#define __nonnull(which)
#define __attribute_pure__
#define __attribute_const__
#define __attribute_malloc__
#define __P(list) list
#define __CONCAT(a, b) a##b
#define __STRING(text) #text
#define __always_inline __inline
#define __flexarr []
#define __glibc_likely(condition) __builtin_expect((condition), 1)
#define __glibc_unlikely(condition) __builtin_expect((condition), 0)
#endif
