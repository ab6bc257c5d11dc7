// demo.c
#include <assert.h>
#include <stdio.h>

struct line { char text[16]; int length; };

int main(void) {
  struct line l = {0};
  for (int c; (c = getchar()) != EOF && c != '\n';)
    if (l.length < sizeof l.text) l.text[l.length++] = c;
  assert(l.length <= 16);
  l.text[l.length] = 0;
}
