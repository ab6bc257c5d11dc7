/* Puts up to 8 elements of an array in a doubly linked list, sorts it, and takes them out again. */
#include "input.h"
#include <utlist.h>

enum { ITEMS = 8 };

struct item {
  int key;
  struct item *prev, *next;
};

static int by_key(const struct item *a, const struct item *b) { return (a->key > b->key) - (a->key < b->key); }

int main(void) {
  struct item pool[ITEMS], *list = NULL, *each, *spare;
  unsigned n = up_to(ITEMS + SLIP), count;
  for (unsigned i = 0; i < n; i++) {
    struct item *fresh = &pool[i];
    fresh->key = __VERIFIER_nondet_int();
    DL_APPEND(list, fresh);
  }
  DL_SORT(list, by_key);
  DL_COUNT(list, each, count);
  DL_FOREACH_SAFE(list, each, spare) DL_DELETE(list, each);
  return count != n;
}
