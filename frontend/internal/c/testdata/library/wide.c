#include "random.h"
#include <wchar.h>

#define WRITES(x) wmemset(to, '#', 16), wcscpy(to, b), SHOW(x - to); for (int i = 0; i < 16; i++) SHOW(to[i])

int main(void) {
  for (int round = 0; round < 20; round++) {
    wchar_t a[8] = {0}, b[4] = {0}, to[16];
    for (int i = 0; i < 7; i++) a[i] = below(4) * 1000;
    for (int i = 0; i < 3; i++) b[i] = below(3) * 1000;
    size_t n = below(8);
    int order = wcscmp(a, b);
    SHOW(wcslen(a)), SHOW(wcsnlen(a, n)), SHOW((order > 0) - (order < 0)), SHOW(wcschr(a, 2000) ? wcschr(a, 2000) - a : -1);
    WRITES(wcsncpy(to, a, n));
    WRITES(wcscat(to, a));
    WRITES(wcsncat(to, a, n));
    WRITES(wmemmove(to + 1, to, n));
  }
}
