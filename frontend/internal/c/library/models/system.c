/* What comes from outside: streams, descriptors and the environment. A stream gives any bytes, and may end or fail at each. */
#include "model.h"
#include <stdio.h>
#include <unistd.h>

#define LAST_ERROR 133

int *__errno_location(void) {
  static __thread int number;
  return &number;
}

/* The work of __bicorn_errno. */
void __bicorn_set_errno(int number) {
  if (number == ANY_ERROR_OR_NONE) number = __bicorn_fails() ? ANY_ERROR : 0;
  if (number == ANY_ERROR) {
    number = __VERIFIER_nondet_uchar();
    if (!BETWEEN(number, 1, LAST_ERROR)) number = EIO;
  }
  if (number) errno = number;
}

static _Bool fails(void) {
  if (!__bicorn_fails()) return 0;
  __bicorn_errno(ANY_ERROR);
  return 1;
}

/* Any count up to n. Each input gives one, so that a random run goes on. */
static size_t up_to(size_t n) {
  size_t count = __VERIFIER_nondet_size_t();
  return count < n ? count : n;
}

/* Linux takes no longer argument or variable of the environment. */
#define LONGEST_STRING (PTRDIFF_MAX > 131071 ? 131071 : PTRDIFF_MAX - 1)

static char *any_string(void) {
  size_t length = up_to(LONGEST_STRING);
  char *s = __bicorn_foreign(length + 1);
  s[length] = 0;
  return s;
}

/* The argv of main: so many strings, and a null pointer. The program cannot see the places after last, so they are left out. */
char **__bicorn_arguments(int count, int last) {
  char **strings = __bicorn_foreign(((size_t)count + 1) * sizeof *strings);
  int i = 0;
  for (; i < count && i <= last; i++) strings[i] = any_string();
  if (i == count) strings[i] = NULL;
  return strings;
}

char *strerror(int number) { return any_string(); }

/* A name keeps its value. */
char *getenv(const char *name) {
  static struct variable { struct variable *next; char *name, *value; } *known;
  for (struct variable *v = known; v; v = v->next)
    if (!strcmp(v->name, name)) return v->value;
  struct variable *v = __bicorn_foreign(sizeof *v);
  v->name = strcpy(__bicorn_foreign(strlen(name) + 1), name);
  v->value = __bicorn_fails() ? NULL : any_string();
  v->next = known;
  known = v;
  return v->value;
}

/* Descriptors */

static ssize_t transferred(size_t n) { return fails() ? -1 : up_to(n < SSIZE_MAX ? n : SSIZE_MAX); }

ssize_t read(int descriptor, void *to, size_t n) {
  ssize_t count = transferred(n);
  if (count > 0) __bicorn_unknown(to, count);
  return count;
}

ssize_t write(int descriptor, const void *from, size_t n) {
  __bicorn_read(from, n);
  return transferred(n);
}

ssize_t pread(int descriptor, void *to, size_t n, off_t at) { return read(descriptor, to, n); }
ssize_t pwrite(int descriptor, const void *from, size_t n, off_t at) { return write(descriptor, from, n); }

/* Streams. One that is open is an object, so that its use after fclose is a fault. */

FILE *tmpfile(void) { return fails() ? NULL : __bicorn_foreign(sizeof(FILE)); }

FILE *fopen(const char *path, const char *mode) {
  (void)strlen(path);
  (void)strlen(mode);
  return tmpfile();
}

FILE *fdopen(int descriptor, const char *mode) { return tmpfile(); }

int fclose(FILE *stream) {
  __bicorn_read(stream, 1);
  free(stream);
  return fails() ? EOF : 0;
}

size_t fread(void *to, size_t size, size_t count, FILE *stream) {
  __bicorn_read(stream, 1);
  size_t bytes = up_to(size * count);
  __bicorn_unknown(to, bytes);
  if (bytes < size * count) __bicorn_errno(ANY_ERROR_OR_NONE);
  return size ? bytes / size : 0;
}

size_t fwrite(const void *from, size_t size, size_t count, FILE *stream) {
  __bicorn_read(stream, 1);
  if (!size || !count) return 0;
  __bicorn_read(from, size * count);
  size_t written = up_to(count);
  if (written < count) __bicorn_errno(ANY_ERROR);
  return written;
}

char *fgets(char *to, int n, FILE *stream) {
  __bicorn_read(stream, 1);
  if (n <= 0) return NULL;
  int length = 0;
  for (int c = 0; length < n - 1 && c != '\n'; to[length++] = c)
    if ((c = getchar()) == EOF) break;
  if (!length && n > 1) return NULL;
  to[length] = 0;
  return to;
}

char *gets(char *to) {
  char *end = to;
  int c;
  while ((c = getchar()) != EOF && c != '\n') *end++ = c;
  if (c == EOF && end == to) return NULL;
  *end = 0;
  return to;
}

ssize_t getdelim(char **line, size_t *size, int last, FILE *stream) {
  __bicorn_read(stream, 1);
  for (size_t length = 0;;) {
    if (!*line || *size < length + 2) {
      size_t larger = 2 * length + 120;
      char *moved = realloc(*line, larger);
      if (!moved) return -1;
      *line = moved, *size = larger;
    }
    int c = getchar();
    if (c == EOF) return length ? (ssize_t)length : -1;
    (*line)[length++] = c;
    (*line)[length] = 0;
    if (c == last) return length;
  }
}

ssize_t getline(char **line, size_t *size, FILE *stream) { return getdelim(line, size, '\n', stream); }
