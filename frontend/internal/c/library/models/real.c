/* Floating-point numbers from text. They are computed in 113 bits and then rounded, and no branch depends on their value. */
#include "model.h"
#include <float.h>

typedef __float128 quad;

/* An exponent beyond this gives zero or infinity, and no text is long enough to make up for it. */
enum { FAR = 100000000 };

/* More than the relative error of the computation. Where that decides the rounding, an input chooses either way. */
#define SLACK ((quad)0x1p-100)

/* Returns how many letters s shares with a word in lower case. */
static int shared(const char *s, const char *word) {
  int n = 0;
  while (word[n] && LOWER(s[n]) == word[n]) n++;
  return n;
}

/* Returns x times a power of radix. It divides, since a negative power of ten is not exact. */
static quad scaled(quad x, quad radix, long exponent) {
  long n = exponent < 0 ? -exponent : exponent;
  quad power = 1;
#define SQUARE(bit) power = n / bit % 2 ? power * radix : power, radix *= radix
  SQUARE(1); SQUARE(2); SQUARE(4); SQUARE(8); SQUARE(16); SQUARE(32); SQUARE(64); SQUARE(128); SQUARE(256); SQUARE(512); SQUARE(1024);
  power = n < 2048 ? power : power * radix;
  return exponent < 0 ? x / power : x * power;
}

/* Reads a finite number without a sign, if *at points to one, and moves *at past it. */
static quad finite(const char **at, _Bool *found) {
  const char *s = *at;
  _Bool hex = s[0] == '0' && LOWER(s[1]) == 'x' && (DIGIT(s[2]) < 16 || (s[2] == '.' && DIGIT(s[3]) < 16)), point = 0, any = 0;
  int base = hex ? 16 : 10, kept = 0;
  long exponent = 0, given = 0;
  quad x = 0;
  for (s += hex ? 2 : 0;; s++) {
    char c = *s;
    if (c == '.' && !point) {
      point = 1;
      continue;
    }
    int digit = DIGIT(c);
    if (digit >= base) break;
    _Bool counts = kept < 40; /* more digits than 113 bits hold */
    any = 1, kept += counts && (kept || digit);
    x = counts ? x * base + digit : x;
    exponent += exponent <= -FAR || exponent >= FAR ? 0 : !counts - point;
  }
  if (!(*found = any)) return 0;
  if (LOWER(*s) == (hex ? 'p' : 'e')) {
    const char *e = s + 1 + (s[1] == '+' || s[1] == '-');
    _Bool negative = s[1] == '-';
    for (; BETWEEN(*e, '0', '9'); s = ++e) given = given < FAR ? given * 10 + (*e - '0') : given;
    given = negative ? -given : given;
  }
  *at = s;
  exponent = (hex ? 4 * exponent : exponent) + given;
  x = scaled(x, hex ? 2 : 10, exponent);
  /* Within these bounds x is exact, or one quotient that cannot be mistaken for a midpoint between doubles. */
  if (hex ? kept <= 28 : exponent >= -25 && 10 * kept + 7 * (exponent > 0 ? exponent : 0) <= 335) return x;
  return x * (__bicorn_fails() ? 1 - SLACK : 1 + SLACK);
}

/* Reads a number, and sets errno if it is finite and its magnitude lies outside two bounds. */
static quad real(const char *text, char **end, quad least, quad most) {
  const char *s = text;
  while (IS_SPACE(*s)) s++;
  _Bool negative = *s == '-', found = 1;
  s += negative || *s == '+';
  int letters = shared(s, "infinity");
  quad x;
  if (letters >= 3) {
    x = __builtin_inf(), s += letters == 8 ? 8 : 3;
  } else if (shared(s, "nan") == 3) {
    const char *close = s += 3;
    if (*close == '(') {
      do close++;
      while (DIGIT(*close) < 36 || *close == '_');
      if (*close == ')') s = close + 1;
    }
    x = __builtin_nan("");
  } else {
    x = finite(&s, &found);
    __bicorn_errno(x >= most || (x > 0 && x < least) ? ERANGE : 0);
  }
  if (end) *end = (char *)(found ? s : text);
  return negative && found ? -x : x;
}

/* The least number that rounds to infinity lies half a step above the greatest. */
double strtod(const char *s, char **end) { return real(s, end, DBL_MIN, (quad)DBL_MAX + 0x1p970); }
float strtof(const char *s, char **end) { return real(s, end, FLT_MIN, (quad)FLT_MAX + 0x1p103); }
double atof(const char *s) { return strtod(s, NULL); }
