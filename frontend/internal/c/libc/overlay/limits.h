/* A library leaves the limits of the integer types to the compiler. */
#define _GCC_LIMITS_H_
#if __has_include_next(<limits.h>)
#include_next <limits.h>
#endif
#include <bits/integer_limits.h>
