/* The directives of scanf, from which scan.go puts together a function for one format.
   It reads from the string s if FROM_STRING is defined, and else from a stream. A directive with a * is not kept. */
#include "model.h"
#include <stdio.h>

#define MISMATCH return done
#define ENDED return done ? done : EOF
#define STORE(kept, type, to, value) \
  if (kept) *(type *)to = value, done++;

#define LITERAL(byte) \
  EXPECT(byte); \
  if (PEEK == EOF) ENDED; \
  if (c != byte) MISMATCH; \
  TAKE;

/* From one to width bytes c for which member holds. */
#define TEXT(kept, to, width, member, terminated) { \
  size_t n = 0; \
  if (PEEK == EOF) ENDED; \
  for (; n < width && PEEK != EOF && (member); n++, TAKE) \
    if (kept) ((char *)to)[n] = c; \
  if (!n) MISMATCH; \
  if (kept && terminated) ((char *)to)[n] = 0; \
  done += kept; \
}

#ifdef FROM_STRING

#define START const char *start = s; int c, done = 0;
#define PEEK (c = *s ? (unsigned char)*s : EOF)
#define TAKE s++
#define EXPECT(byte)
#define SPACES while (IS_SPACE(*s)) s++;
#define COUNT(kept, type, to) if (kept) *(type *)to = s - start;
#define FLOAT(kept, type, to) __bicorn_unsupported();

/* Unlike strtol, it takes the x of a 0x that no digit follows. */
#define INTEGER(kept, type, to, base, width, greatest, is_signed, input, least, most) { \
  char *end; \
  if (!*s) ENDED; \
  type value = __bicorn_number(s, &end, base, width, greatest, is_signed); \
  if (end == s) MISMATCH; \
  _Bool zero = end[-1] == '0' && end - s == 1 + (*s == '+' || *s == '-'); \
  s = base % 16 == 0 && zero && (size_t)(end - s) < width && LOWER(*end) == 'x' ? end + 1 : end; \
  STORE(kept, type, to, value) \
}

#else

/* A number is one input, and c is the byte after it only if a directive has looked at that.
   That byte is no space after SPACES, and no digit after a number that could have gone on. */
#define UNREAD (-2)
#define START int c = UNREAD, done = 0, spaced = 0, digits = 0;
#define PEEK (c != UNREAD ? c : (c = getchar(), c = (spaced && IS_SPACE(c)) || DIGIT(c) < digits ? EOF : c))
#define TAKE c = UNREAD, spaced = digits = 0
#define EXPECT(byte) if (c == UNREAD && DIGIT(byte) >= digits && !__bicorn_fails()) c = byte
#define SPACES if (c == UNREAD || IS_SPACE(c)) c = UNREAD, spaced = 1, digits = 0;
#define COUNT(kept, type, to) __bicorn_unsupported();

#define NUMBER \
  if (c == EOF) ENDED; \
  if (c != UNREAD && DIGIT(c) == 36 && c != '+' && c != '-' && c != '.') MISMATCH; \
  if (__bicorn_fails()) { \
    __bicorn_errno(ANY_ERROR_OR_NONE); \
    if (c != UNREAD || done || !__bicorn_fails()) MISMATCH; \
    ENDED; \
  } \
  TAKE;

#define FLOAT(kept, type, to) \
  NUMBER digits = 10; \
  if (kept) __bicorn_unknown(to, sizeof(type)), done++;

/* A width allows only the values from least to most, or else both are 0. */
#define INTEGER(kept, type, to, base, width, greatest, is_signed, input, least, most) { \
  NUMBER digits = most ? 0 : base ? base : 8; \
  if (most) { \
    long long value = __VERIFIER_nondet_longlong(); \
    STORE(kept, type, to, value < least ? least : value > most ? most : value) \
  } else STORE(kept, type, to, __VERIFIER_nondet_##input()) \
}

#endif
