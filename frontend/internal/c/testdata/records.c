/* Structs, unions, bit-fields, function pointers and variadic functions. */
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

struct point { short x, y; };
struct box { struct point corner[2]; char name[6]; bool full; };
struct flags { unsigned on : 1; signed low : 3; unsigned : 0; unsigned long long wide : 40; bool set : 1; };
struct __attribute__((packed)) wire { char kind; int length; unsigned bits : 13; };
union word { unsigned whole; unsigned char byte[4]; struct { short low, high; }; };

static struct point mirror(struct point p) { p.x = -p.x; return p; }
static struct box grow(struct box b, int by) { b.corner[1].x += by; return b; }

static int add(int a, int b) { return a + b; }
static int sub(int a, int b) { return a - b; }
static const char *pick(int i) { return i ? "yes" : "no"; }
static const struct { const char *name; int (*apply)(int, int); } table[] = {{"add", add}, {"sub", &sub}};

static long long sum(const char *kinds, ...) {
  va_list list, again;
  long long total = 0;
  va_start(list, kinds);
  va_copy(again, list);
  for (; *kinds; kinds++)
    switch (*kinds) {
    case 'i': total += va_arg(list, int); break;
    case 'l': total += va_arg(list, long long); break;
    case 'd': total += va_arg(list, double); break;
    case 's': total += strlen(va_arg(list, char *)); break;
    default: total += va_arg(list, struct box).corner[1].y;
    }
  total += va_arg(again, int);
  va_end(list);
  va_end(again);
  return total;
}

static void say(const char *format, ...) {
  static va_list list;
  va_start(list, format);
  vprintf(format, list);
  va_end(list);
}

int main(void) {
  struct box b = {{{1, 2}, {3, 4}}, "box", 7}, c;
  c = grow(grow(b, 1), 2);
  struct point p = b.full ? mirror(c.corner[1]) : b.corner[0], q = ({ struct point t = p; t.y++; t; });
  printf("%d %d %d %s %d %d\n", b.corner[1].x, p.x, q.y, c.name, c.full, grow(b, 5).corner[1].x);
  struct { int count; long total; char *at; } plain = {.total = 5};
  plain.count += 2;
  printf("%d %ld %d\n", plain.count, plain.total, !plain.at);

  struct flags f = {.on = 2, .low = 5, .wide = -1, .set = 2};
  printf("%d %d %llx %d\n", f.on, f.low, (unsigned long long)f.wide, f.set);
  f.on--, f.low -= 3, f.wide++;
  printf("%d %d %d %d\n", f.on, f.low, f.wide == 0, f.on - 2 < 0);
  printf("%d\n", f.low = 12);
  struct wire w = {1, 0x01020304, 0x1fff};
  printf("%zu %x %x\n", sizeof w, ((unsigned char *)&w)[2], w.bits + 1);
  union word u = {0x80014002};
  u.byte[0]++;
  printf("%x %d %d %x\n", u.whole, u.low, u.high, ((union word)7u).byte[0]);

  const char *(*chooser)(int) = pick;
  int (*show)(const char *) = puts;
  for (int i = 0; i < 2; i++) printf("%s %d %s\n", table[i].name, table[i].apply(7, 2), (*chooser)(i));
  show("through a pointer");
  printf("%lld\n", sum("ildsb", (char)1, 1LL << 40, 2.5f, "four", b));
  say("[%5d|%-5d|%05d|%+d|%#x|%#o|%.3d|%c|%8.2s|%*u|%%|%hhd|%p]\n", 1, 2, -3, 4, 255, 8, 5, 'c', "text", -4, 6u, 200, (void *)0);
  char buffer[8];
  int needed = snprintf(buffer, sizeof buffer, "%s-%d", "abcde", 1234);
  printf("%d %s %d\n", needed, buffer, _Generic(p.x, short: 1, default: 2));
  sprintf(buffer, "%x", 48879);
  fputs(buffer, stdout);
  putchar('\n');
  printf("%d %d\n", L"wide"[1], (int[]){4, 5, 6}[2]);
}
