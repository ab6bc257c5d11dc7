// The blocks of a sorted list fit an array. They come in too many orders for single paths, and memory graphs do not count them.
#include <stdlib.h>
int next(void);

struct item { int key; struct item *next; };

int main(void) {
  struct item *list = 0;
  int keys[14], count = 0;
  for (int i = 0; i < 14; i++) {
    struct item *fresh = malloc(sizeof *fresh), **at = &list;
    if (!fresh) break;
    for (fresh->key = next(); *at && (*at)->key < fresh->key;) at = &(*at)->next;
    fresh->next = *at;
    *at = fresh;
  }
  for (; list; list = list->next) keys[count++] = list->key;
  return count > 0 && keys[count - 1] == 0;
}
