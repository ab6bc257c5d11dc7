/* Integers from text. */
#include "model.h"

typedef unsigned long long wide;

/* Reads up to width digits, and clamps the value to limit. If there are none, the number ends at last. */
static wide digits(const char *s, const char *last, char **end, int base, size_t width, wide limit, _Bool negative) {
  const char *first = s;
  wide value = 0;
  _Bool clamped = 0;
  while (width == SIZE_MAX || (size_t)(s - first) < width) {
    char c = *s;
    int digit = base <= 10 ? c - '0' : DIGIT(c);
    if (digit < 0 || digit >= base) break;
    if (value > (limit - digit) / base) clamped = 1;
    else value = value * base + digit;
    last = ++s;
  }
  if (end) *end = (char *)last;
  if (!clamped) return negative ? -value : value;
  __bicorn_errno(ERANGE);
  return limit;
}

#define LESS(n) (width == SIZE_MAX ? width : width - (n))

/* Reads a number from at most width bytes, and clamps it to the greatest value of a type or, if that is signed, to the least.
   No parameter is written, so that a constant base keeps the arithmetic linear. */
wide __bicorn_number(const char *text, char **end, int base, size_t width, wide greatest, _Bool is_signed) {
  if (base < 0 || base == 1 || base > 36) {
    __bicorn_errno(EINVAL);
    return 0;
  }
  const char *s = text;
  while (IS_SPACE(*s)) s++;
  _Bool negative = *s == '-', sign = negative || *s == '+';
  wide limit = negative && is_signed ? greatest + 1 : greatest;
  s += sign;
  if (base == 0 || base == 16)
    if (LESS(sign) > 1 && s[0] == '0' && LOWER(s[1]) == 'x') return digits(s + 2, s + 1, end, 16, LESS(sign + 2), limit, negative);
  if (base == 0)
    if (LESS(sign) > 0 && *s == '0') return digits(s, text, end, 8, LESS(sign), limit, negative);
  return digits(s, text, end, base ? base : 10, LESS(sign), limit, negative);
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
