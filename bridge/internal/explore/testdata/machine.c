// assertions paths
// The loop never ends, but comes back to states that have been seen.
#include <assert.h>
#include <stdlib.h>
int input(void);
struct lock { int held, owner; };

int main(void) {
  struct lock *l = 0;
  for (int turn = 0;; turn = (turn + 1) % 5) {
    int event = input();
    if (!l) {
      if (!(l = calloc(1, sizeof *l))) continue;
    } else if (event > 7 && !l->held) {
      l->held = 1;
      l->owner = event;
    } else if (l->held) {
      assert(l->owner > 7);
      assert(l->owner != 900 || turn != 4); // FAILS
      free(l);
      l = 0;
    }
  }
}
