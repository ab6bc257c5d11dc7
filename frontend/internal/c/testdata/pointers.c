/* Pointers, arrays, the heap and lifetimes. */
#include <alloca.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct node { int key; struct node *next; };
struct outer { char tag; struct node inner; };
struct text { size_t length; char bytes[]; };

int grid[3][4] = {{1, 2}, [2] = {[1] = 7, 8}}, *corner = &grid[2][3], **indirect = &corner;
const char *const names[] = {"zero", "one", "two" + 1};
static struct node ring = {5, &ring};
static struct text greeting = {3, "hey"};
uintptr_t disguised = (uintptr_t)&ring;

static struct node *push(struct node *list, int key) {
  struct node *n = malloc(sizeof *n);
  if (!n) abort();
  *n = (struct node){key, list};
  return n;
}

static void swap(int *a, int *b) { int t = *a; *a = *b; *b = t; }

static int depth(int n, int *outer) {
  int own = n + *outer;
  return n ? depth(n - 1, &own) + own : own;
}

static int trace(int n, int m[n][n]) {
  int sum = 0;
  for (int i = 0; i < n; i++) sum += m[i][i];
  return sum + sizeof *m;
}

static int jumps(int n) {
  int sum = 0;
again:
  switch (n % 3) {
    int kept[2];
  case 0: { int a[2] = {n, 1}; sum += a[0]; if (n > 4) break; }
  default: kept[0] = n; sum += kept[0];
  }
  for (;;) { char row[n + 1]; row[n] = 2; sum += row[n]; if (--n > 0) goto again; else break; }
  return sum;
}

static int scratch(int n) {
  int *last = NULL;
  while (n--) { int *p = alloca(sizeof *p); *p = last ? *last + 1 : 0; last = p; }
  return *last;
}

static int threaded(const char *code) {
  static void *const next[] = {&&stop, &&twice, &&more};
  int value = 1;
  goto *next[*code++];
twice: value *= 2; goto *next[*code++];
more: value++; goto *next[*code++];
stop: return value;
}

int main(void) {
  printf("%d\n", threaded("\2\1\1\2"));
  struct node *list = NULL;
  for (int i = 0; i < 4; i++) list = push(list, i * i);
  for (struct node **link = &list; *link;) {
    struct node *n = *link;
    if (n->key & 1) { *link = n->next; free(n); } else link = &n->next;
  }
  for (struct node *next; list; list = next) { printf("%d ", list->key); next = list->next; free(list); }

  int a = 1, b = 2, row[5] = {1, 2, 3}, *p = row, *end = row + 5;
  swap(&a, &b);
  while (p < end) *p++ += a;
  printf("%d %d %d %td %d %d\n", a, b, 4[row], end - row, p[-1], p == end);
  p--;
  **indirect = 9;
  printf("%d %d %s %s %d %s\n", grid[2][2], grid[2][3], names[1], names[2], ring.next->next->key, greeting.bytes);

  struct outer o = {'x', {3}};
  struct node *inner = &o.inner;
  printf("%c %d\n", ((struct outer *)((char *)inner - offsetof(struct outer, inner)))->tag, (int)(size_t)&((struct outer *)0)->inner.next > 0);
  uintptr_t tagged = (uintptr_t)inner | 1;
  printf("%d %d %d\n", ((struct node *)(tagged & ~(uintptr_t)1))->key, ((struct node *)disguised)->key, (unsigned long)inner == 0);

  struct text *t = calloc(1, sizeof *t + 4);
  if (!t) abort();
  memcpy(t->bytes, "abc", 3);
  t = realloc(t, sizeof *t + 64);
  if (!t) abort();
  memset(t->bytes + 3, '!', 2);
  memmove(t->bytes + 1, t->bytes, 5);
  t->bytes[6] = 0;
  printf("%s %zu\n", t->bytes, strlen(t->bytes));
  free(t);

  int n = 3, square[n][n];
  for (int i = 0; i < n * n; i++) square[i / n][i % n] = i;
  printf("%d %zu %d %d %d\n", trace(n, square), sizeof square, depth(3, &a), jumps(7), scratch(4));
  char *huge = calloc(1 << 30, 1);
  if (!huge) abort();
  huge[1 << 29] = 1;
  printf("%d %d\n", huge[1 << 29], huge[12345]);
  free(huge);
  printf("%d\n", *(p ?: &a) + ({ int local[2] = {1, 2}; local[1]; }));
}
