/* What the lowering offers to models, beyond C and the functions that it knows, such as malloc and memcpy. */
#define _GNU_SOURCE
#include <errno.h>
#include <limits.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* A new object with unknown contents that belongs to the library: it is never null, and never leaks. */
void *__bicorn_foreign(size_t size);
/* The size of the block that p starts, or 0 for null. Any other pointer is an invalid free. */
size_t __bicorn_block_size(void *p);
/* Reads bytes whose values do not matter. */
void __bicorn_read(const void *p, size_t size);
/* Writes bytes that are inputs. Each is drawn when it is first read. */
void __bicorn_unknown(void *p, size_t size);
/* Lets other threads run while *p equals the value. It may return early. */
void __bicorn_await(_Atomic int *p, int value);
/* An input that says whether the call fails. */
_Bool __bicorn_fails(void);
/* Sets errno, unless the number is 0 or the program never looks at it. */
void __bicorn_errno(int number);
enum { ANY_ERROR = -1, ANY_ERROR_OR_NONE = -2 };
/* The call is undefined unless the condition holds. */
void __bicorn_require(_Bool condition);
/* What the call does from here on is not modelled. */
void __bicorn_unsupported(void);

/* See number.c. */
unsigned long long __bicorn_number(const char *text, char **end, int base, size_t width, unsigned long long greatest, _Bool is_signed);

#define BETWEEN(c, lo, hi) ((lo) <= (c) && (c) <= (hi))
#define IS_SPACE(c) ((c) == ' ' || BETWEEN(c, '\t', '\r'))
#define LOWER(c) (BETWEEN(c, 'A', 'Z') ? (c) + 32 : (c))
/* The value of a digit in any base, or 36. */
#define DIGIT(c) (BETWEEN(c, '0', '9') ? (c) - '0' : BETWEEN(c, 'a', 'z') ? (c) - 'a' + 10 : BETWEEN(c, 'A', 'Z') ? (c) - 'A' + 10 : 36)
