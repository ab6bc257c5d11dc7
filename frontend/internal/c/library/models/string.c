/* string.h and strings.h. A loop walks a pointer where it can, since offsets never wrap and counters do. */
#include "model.h"

size_t strlen(const char *s) {
  const char *end = s;
  while (*end) end++;
  return end - s;
}

size_t strnlen(const char *s, size_t n) {
  size_t i = 0;
  while (i < n && s[i]) i++;
  return i;
}

/* Copies */

void *mempcpy(void *to, const void *from, size_t n) { return (char *)memcpy(to, from, n) + n; }
void bcopy(const void *from, void *to, size_t n) { memmove(to, from, n); }
void bzero(void *to, size_t n) { memset(to, 0, n); }
void explicit_bzero(void *to, size_t n) { memset(to, 0, n); }

void *memccpy(void *to, const void *from, int c, size_t n) {
  const char *found = memchr(from, c, n);
  if (found) return mempcpy(to, from, found - (const char *)from + 1);
  memcpy(to, from, n);
  return NULL;
}

/* The zero is stored once more, which tells an analysis where the copy ends. */
char *stpcpy(char *to, const char *from) {
  char *end = (char *)mempcpy(to, from, strlen(from) + 1) - 1;
  *end = 0;
  return end;
}

char *strcpy(char *to, const char *from) {
  stpcpy(to, from);
  return to;
}

char *stpncpy(char *to, const char *from, size_t n) {
  size_t length = strnlen(from, n);
  memcpy(to, from, length);
  return memset(to + length, 0, n - length);
}

char *strncpy(char *to, const char *from, size_t n) {
  stpncpy(to, from, n);
  return to;
}

char *strcat(char *to, const char *from) {
  strcpy(to + strlen(to), from);
  return to;
}

char *strncat(char *to, const char *from, size_t n) {
  char *end = to + strlen(to);
  *(char *)mempcpy(end, from, strnlen(from, n)) = 0;
  return to;
}

size_t strxfrm(char *to, const char *from, size_t n) {
  size_t length = strlen(from);
  if (n) memcpy(to, from, length < n ? length + 1 : n);
  return length;
}

static char *duplicate(const char *s, size_t length) {
  char *copy = malloc(length + 1);
  if (copy) *(char *)mempcpy(copy, s, length) = 0;
  return copy;
}

char *strdup(const char *s) { return duplicate(s, strlen(s)); }
char *strndup(const char *s, size_t n) { return duplicate(s, strnlen(s, n)); }

/* Comparisons give the difference of the first bytes that differ, as the GNU library does. */

int memcmp(const void *a, const void *b, size_t n) {
  const unsigned char *x = a, *y = b;
  __bicorn_read(a, n);
  __bicorn_read(b, n);
  for (size_t i = 0; i < n; i++)
    if (x[i] != y[i]) return x[i] - y[i];
  return 0;
}

int strcmp(const char *a, const char *b) {
  for (;; a++, b++) {
    char x = *a, y = *b;
    if (x != y || !x) return (unsigned char)x - (unsigned char)y;
  }
}

int strncmp(const char *a, const char *b, size_t n) {
  for (size_t i = 0; i < n; i++) {
    char x = a[i], y = b[i];
    if (x != y || !x) return (unsigned char)x - (unsigned char)y;
  }
  return 0;
}

int strncasecmp(const char *a, const char *b, size_t n) {
  for (size_t i = 0; i < n; i++) {
    unsigned char x = a[i], y = b[i];
    if (LOWER(x) != LOWER(y) || !x) return LOWER(x) - LOWER(y);
  }
  return 0;
}

int bcmp(const void *a, const void *b, size_t n) { return memcmp(a, b, n); }
int strcoll(const char *a, const char *b) { return strcmp(a, b); }
int strcasecmp(const char *a, const char *b) { return strncasecmp(a, b, SIZE_MAX); }

/* Searches */

void *memchr(const void *s, int c, size_t n) {
  unsigned char *bytes = (unsigned char *)s;
  for (size_t i = 0; i < n; i++)
    if (bytes[i] == (unsigned char)c) return bytes + i;
  return NULL;
}

void *memrchr(const void *s, int c, size_t n) {
  unsigned char *bytes = (unsigned char *)s;
  for (; n > 0; n--)
    if (bytes[n - 1] == (unsigned char)c) return bytes + n - 1;
  return NULL;
}

void *rawmemchr(const void *s, int c) { return memchr(s, c, SIZE_MAX); }

char *strchrnul(const char *s, int c) {
  while (*s && *s != (char)c) s++;
  return (char *)s;
}

char *strchr(const char *s, int c) {
  for (; *s != (char)c; s++)
    if (!*s) return NULL;
  return (char *)s;
}

char *strrchr(const char *s, int c) {
  const char *last = NULL;
  do {
    if (*s == (char)c) last = s;
  } while (*s++);
  return (char *)last;
}

char *index(const char *s, int c) { return strchr(s, c); }
char *rindex(const char *s, int c) { return strrchr(s, c); }

size_t strspn(const char *s, const char *set) {
  const char *end = s;
  while (*end && strchr(set, *end)) end++;
  return end - s;
}

size_t strcspn(const char *s, const char *set) {
  const char *end = s;
  while (!strchr(set, *end)) end++;
  return end - s;
}

char *strpbrk(const char *s, const char *set) {
  s += strcspn(s, set);
  return *s ? (char *)s : NULL;
}

char *strstr(const char *s, const char *part) {
  for (size_t n = strlen(part); strncmp(s, part, n); s++)
    if (!*s) return NULL;
  return (char *)s;
}

char *strcasestr(const char *s, const char *part) {
  for (size_t n = strlen(part); strncasecmp(s, part, n); s++)
    if (!*s) return NULL;
  return (char *)s;
}

void *memmem(const void *s, size_t size, const void *part, size_t n) {
  for (const char *at = s; size >= n; at++, size--)
    if (!memcmp(at, part, n)) return (void *)at;
  return NULL;
}

/* Tokens */

char *strsep(char **rest, const char *separators) {
  char *token = *rest;
  if (token && (*rest = strpbrk(token, separators))) *(*rest)++ = 0;
  return token;
}

char *strtok_r(char *s, const char *separators, char **rest) {
  if (!s) s = *rest;
  s += strspn(s, separators);
  char *end = s + strcspn(s, separators);
  if (*end) *end++ = 0;
  *rest = end;
  return end == s ? NULL : s;
}

char *strtok(char *s, const char *separators) {
  static char *rest;
  return strtok_r(s, separators, &rest);
}
