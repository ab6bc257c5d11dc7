// no-ub
// Offsets that vary, cells that are initialised on some paths only, and bytes read at another type.
#include <string.h>
int input(void);
struct ring { int slot[4]; unsigned head; unsigned flag : 3; int sign : 5; };

int main(void) {
  struct ring r;
  r.head = 0;
  for (int i = 0; i < 3; i++)
    if (input()) r.slot[r.head++] = i;
  int sum = 0;
  for (unsigned i = 0; i < r.head; i++) sum += r.slot[i];
  if (r.head == 2 && sum == 3) sum += r.slot[r.head]; // FAILS
  r.flag = 5;
  r.sign = input() ? -3 : 7;
  struct ring copy;
  memcpy(&copy, &r, sizeof r);
  sum += 100 / (copy.flag - 4) + 100 / (copy.sign + 4);
  union { int whole; signed char bytes[4]; } u = {input()};
  if (u.bytes[3] < 0 && u.whole >= 0) sum /= 0;
  u.bytes[1] = 0;
  if (u.whole == 256) sum /= 0;
  return sum / (u.whole - 0x11220033); // FAILS
}
