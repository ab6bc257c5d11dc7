#include "random.h"

#define SCAN(format, ...) \
  i = j = -7, u = 7, h = 7, q = 7, memset(a, 0, sizeof a), memset(b, 0, sizeof b); \
  SHOW(sscanf(s, format, __VA_ARGS__)); \
  printf("%d %d %u %d %lld '%s' '%s'\n", i, j, u, h, q, a, b)

int main(void) {
  for (int round = 0; round < 80; round++) {
    char s[64], a[64], b[64];
    int i, j;
    unsigned u;
    signed char h;
    long long q;
    printf("'%s'\n", text(s, " |-|+|0|0x1|17|f|,|%|]|4294967297|a|b|\n|", 5));
    SCAN("%d%d", &i, &j);
    SCAN("%i ,%x%n", &i, &u, &j);
    SCAN("%2d%3o%hhd", &i, &u, &h);
    SCAN("%*d%lld%c", &q, a);
    SCAN("%s%2s%n", a, b, &j);
    SCAN("%[^,],%3[]a-f-]", a, b);
    SCAN(" %c%%%u", a, &u);
    SCAN("17%2c%[^]0]", a, b);
  }
}
