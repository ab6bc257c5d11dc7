// valid-memsafety
// A list of bounded length, of which one shape leaks and one is read after it is freed.
#include <stdlib.h>
int input(void);
struct node { struct node *next; int key; };

int main(void) {
  struct node *head = 0;
  int n = 0;
  for (; n < 5 && input(); n++) {
    struct node *made = malloc(sizeof *made);
    made->next = head;
    made->key = input();
    head = made;
  }
  if (n == 4 && head->key == 1234567)
    head->next = 0;
  while (head) { // FAILS
    struct node *next = head->next;
    int key = head->key;
    free(head);
    if (n == 3 && key == -99) next = head->next; // FAILS
    head = next;
  }
  int size = input();
  if (size < 1 || size > 3) return 0;
  char *block = malloc(size);
  block[size - 1] = 0;
  block[1] = 0; // FAILS
  free(block);
}
