/* Where C leaves the order open and only memory can tell, it is that of gcc. */
#include <stdio.h>

struct inner { int a, b; };
struct outer { struct inner in; };

static int count, *const shown = &count;
static char small, *const also = &small;

static int next(void) { return ++*also, ++*shown; }

int main(void) {
  int range[4] = {[0 ... 3] = next()}, unused[3] = {[0 ... 2] = next()};
  printf("%d %d\n", range[3], count);
  struct inner turned = {.b = next(), .a = next()};
  printf("%d %d\n", turned.a, turned.b);
  struct outer amended = {.in = turned, .in.b = 9};
  printf("%d %d\n", amended.in.a, amended.in.b);

  printf("%d\n", count + next());
  printf("%d\n", count < next());
  printf("%d\n", count - next());
  printf("%d\n", *shown + next());
  printf("%d\n", small + next());
}
