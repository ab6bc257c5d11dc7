// A sorted list runs through an array, of which only a part is initialised.
int input(void);
struct node { int key; struct node *next; };

int main(void) {
  struct node pool[5], *list = 0;
  int used = 0;
  for (; used < 4 && input(); used++) {
    struct node *n = &pool[used], **at = &list;
    for (n->key = input() % 100; *at && (*at)->key < n->key;) at = &(*at)->next;
    n->next = *at;
    *at = n;
  }
  int sum = 0;
  for (int i = 0; i < used; i++, list = list->next) sum += list->key;
  return sum + pool[used].key; // FAILS
}
