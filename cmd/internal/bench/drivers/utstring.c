/* Appends two pieces of any bytes to a growing string, and looks for a third in it. */
#include "input.h"
#include <utstring.h>

enum { BYTES = 120, NEEDLE = 4 };

int main(void) {
  char piece[BYTES], needle[NEEDLE];
  UT_string text;
  scramble(piece, BYTES);
  scramble(needle, NEEDLE);
  size_t first = up_to(BYTES), second = up_to(BYTES + SLIP);
  utstring_init(&text);
  utstring_bincpy(&text, piece, first);
  utstring_bincpy(&text, piece, second);
  long at = utstring_find(&text, 0, needle, NEEDLE);
  utstring_done(&text);
  return at < 0;
}
