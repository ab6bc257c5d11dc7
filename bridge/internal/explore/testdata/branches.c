// assertions merging
// There are 2^24 paths, and recursion to a depth that an input chooses.
#include <assert.h>
int input(void);
int depth(int n) { return n > 0 ? 1 + depth(n - 1) : 0; }

int main(void) {
  int marks[24], set = 0, n = input();
  for (int i = 0; i < 24; i++) {
    if (input()) marks[i] = 1; else marks[i] = 0;
  }
  for (int i = 0; i < 24; i++) set += marks[i];
  assert(set <= 24);
  assert(set != 23 || marks[7]); // FAILS
  if (n >= 0 && n < 15) assert(depth(n) == n);
}
