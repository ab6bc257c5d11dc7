// An index into a string stops at its terminator, wherever the string begins.
#include <stddef.h>
unsigned char next(void);

int main(void) {
  char line[40], name[12], *s = line;
  size_t i, n = next() % sizeof line;
  for (i = 0; i < n; i++) line[i] = next();
  line[n] = 0;
  while (*s == ' ') s++;
  for (i = 0; i < sizeof name - 1 && s[i]; i++) name[i] = s[i];
  name[i] = 0;
  return name[0];
}
