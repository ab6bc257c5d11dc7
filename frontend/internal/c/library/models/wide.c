/* The wide strings of wchar.h, where no locale matters. */
#include "model.h"
#include <wchar.h>

size_t wcslen(const wchar_t *s) { return wcsnlen(s, SIZE_MAX); }

size_t wcsnlen(const wchar_t *s, size_t n) {
  size_t i = 0;
  while (i < n && s[i]) i++;
  return i;
}

wchar_t *wmemcpy(wchar_t *to, const wchar_t *from, size_t n) { return memcpy(to, from, n * sizeof *to); }
wchar_t *wmemmove(wchar_t *to, const wchar_t *from, size_t n) { return memmove(to, from, n * sizeof *to); }

wchar_t *wmemset(wchar_t *to, wchar_t c, size_t n) {
  for (size_t i = 0; i < n; i++) to[i] = c;
  return to;
}

wchar_t *wcscpy(wchar_t *to, const wchar_t *from) { return wmemcpy(to, from, wcslen(from) + 1); }

wchar_t *wcsncpy(wchar_t *to, const wchar_t *from, size_t n) {
  size_t length = wcsnlen(from, n);
  wmemset(to + length, 0, n - length);
  return wmemcpy(to, from, length);
}

wchar_t *wcscat(wchar_t *to, const wchar_t *from) { return wcsncat(to, from, SIZE_MAX); }

wchar_t *wcsncat(wchar_t *to, const wchar_t *from, size_t n) {
  size_t length = wcsnlen(from, n);
  wmemcpy(to + wcslen(to), from, length)[length] = 0;
  return to;
}

int wcscmp(const wchar_t *a, const wchar_t *b) {
  while (*a && *a == *b) a++, b++;
  return *a < *b ? -1 : *a > *b;
}

wchar_t *wcschr(const wchar_t *s, wchar_t c) {
  for (; *s != c; s++)
    if (!*s) return NULL;
  return (wchar_t *)s;
}
