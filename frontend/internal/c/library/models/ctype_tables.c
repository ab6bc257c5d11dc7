/* What the macros of the GNU library's ctype.h leave in a preprocessed file: tables with rows from -128 to 255. */
#include "model.h"

#define ROWS(first, last) [128 + (first) ... 128 + (last)]
#define PUNCTUATION 0xc004

static const unsigned short classes[384] = {
  ROWS(0, 8) = 2, ROWS('\t', '\t') = 0x2003, ROWS('\n', '\r') = 0x2002, ROWS(14, 31) = 2, ROWS(' ', ' ') = 0x6001,
  ROWS('!', '/') = PUNCTUATION, ROWS('0', '9') = 0xd808, ROWS(':', '@') = PUNCTUATION,
  ROWS('A', 'F') = 0xd508, ROWS('G', 'Z') = 0xc508, ROWS('[', '`') = PUNCTUATION,
  ROWS('a', 'f') = 0xd608, ROWS('g', 'z') = 0xc608, ROWS('{', '~') = PUNCTUATION, ROWS(127, 127) = 2,
};

#define FROM2(c) c, c + 1
#define FROM8(c) FROM2(c), FROM2(c + 2), FROM2(c + 4), FROM2(c + 6)
#define FROM32(c) FROM8(c), FROM8(c + 8), FROM8(c + 16), FROM8(c + 24)
#define FROM128(c) FROM32(c), FROM32(c + 32), FROM32(c + 64), FROM32(c + 96)
#define ALPHABET(a) FROM8(a), FROM8(a + 8), FROM8(a + 16), FROM2(a + 24)
#define UNCHANGED FROM128(128), FROM128(0), FROM128(128), [127] = -1

static const int lower[384] = {UNCHANGED, [128 + 'A'] = ALPHABET('a')};
static const int upper[384] = {UNCHANGED, [128 + 'a'] = ALPHABET('A')};

const unsigned short **__ctype_b_loc(void) {
  static const unsigned short *table = classes + 128;
  return &table;
}

const int **__ctype_tolower_loc(void) {
  static const int *table = lower + 128;
  return &table;
}

const int **__ctype_toupper_loc(void) {
  static const int *table = upper + 128;
  return &table;
}
