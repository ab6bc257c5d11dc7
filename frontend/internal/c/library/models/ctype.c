/* ctype.h in the locale "C". A class has the bit that the GNU library gives it. */
#include "model.h"

#define IS_LETTER(c) (BETWEEN(c, 'A', 'Z') || BETWEEN(c, 'a', 'z'))
#define IS_DECIMAL(c) BETWEEN(c, '0', '9')

/* That library has a table, with a row for EOF and for each char, signed or not. */
#define HAS_ROW(c) BETWEEN(c, -128, 255)

static int class(int c, _Bool member, int bit) {
  __bicorn_require(HAS_ROW(c));
  return member ? bit : 0;
}

int isblank(int c) { return class(c, c == ' ' || c == '\t', 1); }
int iscntrl(int c) { return class(c, BETWEEN(c, 0, 31) || c == 127, 2); }
int ispunct(int c) { return class(c, BETWEEN(c, '!', '~') && !IS_LETTER(c) && !IS_DECIMAL(c), 4); }
int isalnum(int c) { return class(c, IS_LETTER(c) || IS_DECIMAL(c), 8); }
int isupper(int c) { return class(c, BETWEEN(c, 'A', 'Z'), 0x100); }
int islower(int c) { return class(c, BETWEEN(c, 'a', 'z'), 0x200); }
int isalpha(int c) { return class(c, IS_LETTER(c), 0x400); }
int isdigit(int c) { return class(c, IS_DECIMAL(c), 0x800); }
int isxdigit(int c) { return class(c, DIGIT(c) < 16, 0x1000); }
int isspace(int c) { return class(c, IS_SPACE(c), 0x2000); }
int isprint(int c) { return class(c, BETWEEN(c, ' ', '~'), 0x4000); }
int isgraph(int c) { return class(c, BETWEEN(c, '!', '~'), 0x8000); }

#define AS_BYTE(c) (BETWEEN(c, -128, -2) ? (c) + 256 : (c))

int tolower(int c) {
  __bicorn_require(HAS_ROW(c));
  return BETWEEN(c, 'A', 'Z') ? c + 32 : AS_BYTE(c);
}

int toupper(int c) {
  __bicorn_require(HAS_ROW(c));
  return BETWEEN(c, 'a', 'z') ? c - 32 : AS_BYTE(c);
}

int isascii(int c) { return BETWEEN(c, 0, 127); }
int toascii(int c) { return c & 127; }
