#ifndef _STRINGS_H
#define _STRINGS_H 1
#include <bits/base.h>

int strcasecmp(const char *, const char *), strncasecmp(const char *, const char *, size_t);
int strcasecmp_l(const char *, const char *, locale_t), strncasecmp_l(const char *, const char *, size_t, locale_t);

#if defined __USE_MISC || defined __USE_XOPEN
int ffs(int);
#endif

#ifdef __USE_MISC
int bcmp(const void *, const void *, size_t), ffsl(long), ffsll(long long);
void bcopy(const void *, void *, size_t), bzero(void *, size_t);
char *index(const char *, int), *rindex(const char *, int);
#endif
#endif
