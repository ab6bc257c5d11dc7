#ifndef _WCHAR_H
#define _WCHAR_H 1
#include <bits/base.h>
#include <bits/null.h>
typedef __WINT_TYPE__ wint_t;
typedef __mbstate_t mbstate_t;
struct tm;

#define WCHAR_MIN __WCHAR_MIN__
#define WCHAR_MAX __WCHAR_MAX__
#define WEOF 4294967295U
wchar_t *wcscpy(wchar_t *, const wchar_t *), *wcsncpy(wchar_t *, const wchar_t *, size_t), *wcscat(wchar_t *, const wchar_t *);
wchar_t *wcsncat(wchar_t *, const wchar_t *, size_t), *wcsdup(const wchar_t *), *wcschr(const wchar_t *, wchar_t);
wchar_t *wcsrchr(const wchar_t *, wchar_t), *wcspbrk(const wchar_t *, const wchar_t *), *wcsstr(const wchar_t *, const wchar_t *);
wchar_t *wcstok(wchar_t *, const wchar_t *, wchar_t **), *wmemchr(const wchar_t *, wchar_t, size_t);
wchar_t *wmemcpy(wchar_t *, const wchar_t *, size_t), *wmemmove(wchar_t *, const wchar_t *, size_t), *wmemset(wchar_t *, wchar_t, size_t);
wchar_t *wcpcpy(wchar_t *, const wchar_t *), *wcpncpy(wchar_t *, const wchar_t *, size_t), *fgetws(wchar_t *, int, FILE *);
int wcscmp(const wchar_t *, const wchar_t *), wcsncmp(const wchar_t *, const wchar_t *, size_t);
int wcscasecmp(const wchar_t *, const wchar_t *), wcsncasecmp(const wchar_t *, const wchar_t *, size_t);
int wcscasecmp_l(const wchar_t *, const wchar_t *, locale_t), wcsncasecmp_l(const wchar_t *, const wchar_t *, size_t, locale_t);
int wcscoll(const wchar_t *, const wchar_t *), wcscoll_l(const wchar_t *, const wchar_t *, locale_t);
int wmemcmp(const wchar_t *, const wchar_t *, size_t), wctob(wint_t), mbsinit(const mbstate_t *), fwide(FILE *, int);
int fwprintf(FILE *, const wchar_t *, ...), wprintf(const wchar_t *, ...), swprintf(wchar_t *, size_t, const wchar_t *, ...);
int vfwprintf(FILE *, const wchar_t *, __gnuc_va_list), vwprintf(const wchar_t *, __gnuc_va_list);
int vswprintf(wchar_t *, size_t, const wchar_t *, __gnuc_va_list), fwscanf(FILE *, const wchar_t *, ...), wscanf(const wchar_t *, ...);
int swscanf(const wchar_t *, const wchar_t *, ...), vfwscanf(FILE *, const wchar_t *, __gnuc_va_list);
int vwscanf(const wchar_t *, __gnuc_va_list), vswscanf(const wchar_t *, const wchar_t *, __gnuc_va_list), fputws(const wchar_t *, FILE *);
size_t wcsxfrm(wchar_t *, const wchar_t *, size_t), wcsxfrm_l(wchar_t *, const wchar_t *, size_t, locale_t);
size_t wcscspn(const wchar_t *, const wchar_t *), wcsspn(const wchar_t *, const wchar_t *), wcslen(const wchar_t *);
size_t wcsnlen(const wchar_t *, size_t), mbrtowc(wchar_t *, const char *, size_t, mbstate_t *), wcrtomb(char *, wchar_t, mbstate_t *);
size_t mbrlen(const char *, size_t, mbstate_t *), mbsrtowcs(wchar_t *, const char **, size_t, mbstate_t *);
size_t wcsrtombs(char *, const wchar_t **, size_t, mbstate_t *), mbsnrtowcs(wchar_t *, const char **, size_t, size_t, mbstate_t *);
size_t wcsnrtombs(char *, const wchar_t **, size_t, size_t, mbstate_t *), wcsftime(wchar_t *, size_t, const wchar_t *, const struct tm *);
wint_t btowc(int), fgetwc(FILE *), getwc(FILE *), getwchar(void), fputwc(wchar_t, FILE *), putwc(wchar_t, FILE *), putwchar(wchar_t);
wint_t ungetwc(wint_t, FILE *);
double wcstod(const wchar_t *, wchar_t **);
float wcstof(const wchar_t *, wchar_t **);
long double wcstold(const wchar_t *, wchar_t **);
long wcstol(const wchar_t *, wchar_t **, int);
unsigned long wcstoul(const wchar_t *, wchar_t **, int);
long long wcstoll(const wchar_t *, wchar_t **, int);
unsigned long long wcstoull(const wchar_t *, wchar_t **, int);
FILE *open_wmemstream(wchar_t **, size_t *);

#ifdef __USE_XOPEN
wchar_t *wcswcs(const wchar_t *, const wchar_t *);
int wcwidth(wchar_t), wcswidth(const wchar_t *, size_t);
#endif

#ifdef __USE_GNU
wchar_t *wcschrnul(const wchar_t *, wchar_t), *wmempcpy(wchar_t *, const wchar_t *, size_t), *fgetws_unlocked(wchar_t *, int, FILE *);
long long wcstoq(const wchar_t *, wchar_t **, int), wcstoll_l(const wchar_t *, wchar_t **, int, locale_t);
unsigned long long wcstouq(const wchar_t *, wchar_t **, int), wcstoull_l(const wchar_t *, wchar_t **, int, locale_t);
long wcstol_l(const wchar_t *, wchar_t **, int, locale_t);
unsigned long wcstoul_l(const wchar_t *, wchar_t **, int, locale_t);
double wcstod_l(const wchar_t *, wchar_t **, locale_t);
float wcstof_l(const wchar_t *, wchar_t **, locale_t);
long double wcstold_l(const wchar_t *, wchar_t **, locale_t);
wint_t getwc_unlocked(FILE *), getwchar_unlocked(void), fgetwc_unlocked(FILE *), fputwc_unlocked(wchar_t, FILE *);
wint_t putwc_unlocked(wchar_t, FILE *), putwchar_unlocked(wchar_t);
int fputws_unlocked(const wchar_t *, FILE *);
size_t wcsftime_l(wchar_t *, size_t, const wchar_t *, const struct tm *, locale_t);
#endif
#endif
