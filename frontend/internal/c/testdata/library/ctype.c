#include "random.h"
#include <ctype.h>

const unsigned short **__ctype_b_loc(void);
const int **__ctype_tolower_loc(void), **__ctype_toupper_loc(void);

int main(void) {
  int (*const functions[])(int) = {
    isalnum, isalpha, isblank, iscntrl, isdigit, isgraph, islower, isprint, ispunct, isspace, isupper, isxdigit, tolower, toupper, isascii, toascii,
  };
  for (int c = -128; c < 256; c++) {
    for (int i = 0; i < 16; i++) printf("%d ", functions[i](c));
    printf("%x %d %d\n", (*__ctype_b_loc())[c], (*__ctype_tolower_loc())[c], (*__ctype_toupper_loc())[c]);
  }
}
