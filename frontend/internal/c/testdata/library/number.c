#include "random.h"
#include <inttypes.h>

#define READ(f) { char *end = s; errno = 0; long long v = f(s, &end, base); int error = errno; printf(#f " = %lld %d %d\n", v, (int)(end - s), error); }

static int by_key(const void *a, const void *b) { return *(const int *)a / 10 - *(const int *)b / 10; }
static int by_text(const void *a, const void *b) { return strcmp(*(char *const *)a, *(char *const *)b); }

int main(void) {
  for (int round = 0; round < 150; round++) {
    char s[96];
    int bases[] = {0, 10, 16, 8, 2, 36, 1}, base = bases[below(7)];
    text(s, " |-|+|0|0x|7|f|Z|214748364|922337203685477580|8|1844674407370955161|5|ffffffff|", 4);
    printf("'%s' %d\n", s, base);
    READ(strtol) READ(strtoul) READ(strtoll) READ(strtoull) READ(strtoimax) READ(strtoumax)
    SHOW(atoi(s)), SHOW(atol(s)), SHOW(atoll(s));
  }
  for (int round = 0; round < 150; round++) {
    char s[96], *end, *other;
    text(s, " |-|0|0x|.|1|75|9007199254740993|e|e-|p|30|inf|inity|nan|(a)|", 5);
    double value = strtod(s, &end), single = strtof(s, &other);
    printf("'%s' %a %a %d %d\n", s, value == value ? value : 0, single == single ? single : 0, (int)(end - s), end == other);
  }
  for (int round = 0; round < 10; round++) {
    int count = below(9), key = below(100), *a = NULL;
    char *words[] = {"pear", "fig", "apple", "date"};
    for (int i = 0; i < count; i++) (a = reallocarray(a, i + 1, sizeof *a))[i] = below(10) * 10;
    if (a) qsort(a, count, sizeof *a, by_key), SHOW(bsearch(&key, a, count, sizeof *a, by_key) != NULL);
    for (int i = 0; i < count; i++) SHOW(a[i]);
    free(a);
    qsort(words, count % 5, sizeof *words, by_text);
    printf("%s %s %s %s\n", words[0], words[1], words[2], words[3]);
    SHOW(div(key - 50, count + 1).rem), SHOW(ldiv(key - 50, count + 1).quot), SHOW(lldiv(key, -7).rem), SHOW(imaxabs(key - 50));
  }
}
