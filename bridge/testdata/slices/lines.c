// A buffer is filled again for each line, which may be longer or shorter than the last.
#include <string.h>
unsigned char next(void);

int main(void) {
  char text[120], line[40], *from = text;
  size_t length = 0;
  for (int i = 0; i < 120; i++) text[i] = next();
  for (unsigned left = next() % 121; left > 0; length = strlen(line)) {
    char *to = line;
    for (int room = sizeof line; room > 1 && left > 0; room--) {
      left--;
      if ((*to++ = *from++) == '\n') break;
    }
    *to = 0;
  }
  return length > 0;
}
