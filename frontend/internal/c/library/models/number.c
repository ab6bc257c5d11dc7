/* Integers from text. */
#include "model.h"

typedef unsigned long long wide;

/* Reads a number from at most width bytes, and clamps it to the greatest value of a type or, if that is signed, to the least. */
wide __bicorn_number(const char *text, char **end, int base, size_t width, wide greatest, _Bool is_signed) {
  if (base < 0 || base == 1 || base > 36) {
    __bicorn_errno(EINVAL);
    return 0;
  }
  const char *s = text, *last = text;
  while (IS_SPACE(*s)) s++;
  _Bool negative = *s == '-', clamped = 0;
  if (negative || *s == '+') s++, width--;
  if ((base == 0 || base == 16) && width > 1 && s[0] == '0' && (s[1] == 'x' || s[1] == 'X')) {
    last = s + 1;
    s += 2, width -= 2, base = 16;
  } else if (base == 0) {
    base = width && *s == '0' ? 8 : 10;
  }
  wide value = 0, limit = negative && is_signed ? greatest + 1 : greatest;
  for (; width > 0; width--) {
    char c = *s;
    int digit = DIGIT(c);
    if (digit >= base) break;
    /* The usual bases keep the arithmetic linear. */
    wide most = base == 10 ? limit / 10 : base == 16 ? limit / 16 : limit / base;
    wide shifted = base == 10 ? value * 10 : base == 16 ? value * 16 : value * base;
    if (value > most || digit > limit - shifted) clamped = 1;
    else value = shifted + digit;
    last = ++s;
  }
  if (end) *end = (char *)last;
  if (!clamped) return negative ? -value : value;
  __bicorn_errno(ERANGE);
  return limit;
}

long strtol(const char *s, char **end, int base) { return __bicorn_number(s, end, base, SIZE_MAX, LONG_MAX, 1); }
long long strtoll(const char *s, char **end, int base) { return __bicorn_number(s, end, base, SIZE_MAX, LLONG_MAX, 1); }
unsigned long strtoul(const char *s, char **end, int base) { return __bicorn_number(s, end, base, SIZE_MAX, ULONG_MAX, 0); }
wide strtoull(const char *s, char **end, int base) { return __bicorn_number(s, end, base, SIZE_MAX, ULLONG_MAX, 0); }
intmax_t strtoimax(const char *s, char **end, int base) { return strtoll(s, end, base); }
uintmax_t strtoumax(const char *s, char **end, int base) { return strtoull(s, end, base); }
int atoi(const char *s) { return strtol(s, NULL, 10); }
long atol(const char *s) { return strtol(s, NULL, 10); }
long long atoll(const char *s) { return strtoll(s, NULL, 10); }
