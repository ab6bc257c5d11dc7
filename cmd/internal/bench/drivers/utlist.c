/* Puts up to 8 blocks in a doubly linked list, sorts it, notes the keys and frees the blocks. */
#include "input.h"
#include <stdlib.h>
#include <utlist.h>

enum { ITEMS = 8 };

struct item {
  int key;
  struct item *prev, *next;
};

static int by_key(const struct item *a, const struct item *b) { return (a->key > b->key) - (a->key < b->key); }

int main(void) {
  struct item *list = NULL, *each, *spare;
  int keys[ITEMS];
  unsigned n = up_to(ITEMS + SLIP), count = 0;
  for (unsigned i = 0; i < n; i++) {
    struct item *fresh = malloc(sizeof *fresh);
    if (!fresh)
      break;
    fresh->key = __VERIFIER_nondet_int();
    DL_APPEND(list, fresh);
  }
  DL_SORT(list, by_key);
  DL_FOREACH_SAFE(list, each, spare) {
    keys[count++] = each->key;
    DL_DELETE(list, each);
    free(each);
  }
  return count > 0 && keys[0] > keys[count - 1];
}
