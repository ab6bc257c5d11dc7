#ifndef _STRING_H
#define _STRING_H 1
#include <bits/base.h>
#include <bits/null.h>
#ifdef __USE_MISC
#include <strings.h>
#endif
#ifdef __USE_GNU
char *strerror_r(int, char *, size_t);
#define strdupa(s) ({ const char *__s = (s); strcpy(__builtin_alloca(strlen(__s) + 1), __s); })
#else
int strerror_r(int, char *, size_t);
#endif

void *memcpy(void *, const void *, size_t), *memmove(void *, const void *, size_t), *memset(void *, int, size_t);
void *memchr(const void *, int, size_t);
int memcmp(const void *, const void *, size_t), strcmp(const char *, const char *), strncmp(const char *, const char *, size_t);
int strcoll(const char *, const char *), strcoll_l(const char *, const char *, locale_t);
char *strcpy(char *, const char *), *strncpy(char *, const char *, size_t), *strcat(char *, const char *);
char *strncat(char *, const char *, size_t), *strdup(const char *), *strndup(const char *, size_t), *strchr(const char *, int);
char *strrchr(const char *, int), *strpbrk(const char *, const char *), *strstr(const char *, const char *), *strtok(char *, const char *);
char *strtok_r(char *, const char *, char **), *strerror(int), *strerror_l(int, locale_t), *strsignal(int), *stpcpy(char *, const char *);
char *stpncpy(char *, const char *, size_t);
size_t strxfrm(char *, const char *, size_t), strxfrm_l(char *, const char *, size_t, locale_t), strcspn(const char *, const char *);
size_t strspn(const char *, const char *), strlen(const char *), strnlen(const char *, size_t);

#if defined __USE_MISC || defined __USE_XOPEN
void *memccpy(void *, const void *, int, size_t);
#endif

#ifdef __USE_MISC
void explicit_bzero(void *, size_t);
char *strsep(char **, const char *);
#endif

#ifdef __USE_GNU
void *rawmemchr(const void *, int), *memrchr(const void *, int, size_t), *memmem(const void *, size_t, const void *, size_t);
void *mempcpy(void *, const void *, size_t), *memfrob(void *, size_t);
char *strchrnul(const char *, int), *strcasestr(const char *, const char *), *strfry(char *), *basename(const char *);
const char *strerrordesc_np(int), *strerrorname_np(int), *sigabbrev_np(int), *sigdescr_np(int);
int strverscmp(const char *, const char *);
#endif
#endif
