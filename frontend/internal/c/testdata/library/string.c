#include "random.h"

#define SIGN(x) { int order = x; printf(#x " = %d\n", (order > 0) - (order < 0)); }
#define WITHIN(base, x) { char *at = x; printf(#x " = %d\n", at ? (int)(at - base) : -1); }
#define WRITES(x) { memset(to, '#', sizeof to); memcpy(to, b, strlen(b) + 1); WITHIN(to, x); for (int i = 0; i < 24; i++) printf("%x ", to[i] & 255); }

int main(void) {
  for (int round = 0; round < 40; round++) {
    char a[12] = "", b[12] = "", to[24], *rest, *copy;
    text(a, "a|b|A|,|\xe9|", 8), text(b, "a|b|A|,|\xe9|", 3);
    size_t n = below(10);
    int c = "ab,\xe9z"[below(6)] + 256 * below(2);
    printf("%s %s %d %d\n", a, b, (int)n, c);
    SHOW(strlen(a)), SHOW(strnlen(a, n)), SHOW(strspn(a, b)), SHOW(strcspn(a, b)), SHOW(!bcmp(a, b, n)), SHOW(strxfrm(to, a, n));
    SIGN(strcmp(a, b)) SIGN(strncmp(a, b, n)) SIGN(memcmp(a, b, n)) SIGN(strcasecmp(a, b)) SIGN(strncasecmp(a, b, n)) SIGN(strcoll(a, b))
    WITHIN(a, strchr(a, c)) WITHIN(a, strrchr(a, c)) WITHIN(a, strchrnul(a, c)) WITHIN(a, index(a, c)) WITHIN(a, rindex(a, c))
    WITHIN(a, memchr(a, c, n)) WITHIN(a, memrchr(a, c, n)) WITHIN(a, rawmemchr(a, 0)) WITHIN(a, strpbrk(a, b))
    WITHIN(a, strstr(a, b)) WITHIN(a, strcasestr(a, b)) WITHIN(a, memmem(a, n, b, strlen(b)))
    WRITES(strcpy(to, a)) WRITES(stpcpy(to, a)) WRITES(strncpy(to, a, n)) WRITES(stpncpy(to, a, n)) WRITES(strcat(to, a))
    WRITES(strncat(to, a, n)) WRITES(mempcpy(to, a, n)) WRITES(memccpy(to, a, c, n)) WRITES((bcopy(a, to, n), to)) WRITES((bzero(to, n), to))
    puts(copy = strndup(a, n)), free(copy);
    for (char *t = strtok(copy = strdup(a), b); t; t = strtok(NULL, b)) puts(t);
    for (rest = strcpy(copy, a); rest;) puts(strsep(&rest, b));
    free(copy);
  }
}
