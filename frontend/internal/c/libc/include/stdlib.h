#ifndef _STDLIB_H
#define _STDLIB_H 1
#include <bits/base.h>
#include <bits/null.h>
#include <bits/wait.h>
#if defined __USE_MISC || defined __USE_XOPEN
#include <sys/types.h>
#endif
#ifdef __USE_MISC
#include <alloca.h>
#endif
typedef struct { int quot, rem; } div_t;
typedef struct { long quot, rem; } ldiv_t;
typedef struct { long long quot, rem; } lldiv_t;
typedef int (*__compar_fn_t)(const void *, const void *), (*__compar_d_fn_t)(const void *, const void *, void *);
size_t __ctype_get_mb_cur_max(void);
#define MB_CUR_MAX (__ctype_get_mb_cur_max())

#define WNOHANG 1
#define WUNTRACED 2
#define WSTOPPED 2
#define WEXITED 4
#define WCONTINUED 8
#define WNOWAIT 16777216
#define RAND_MAX __INT_MAX__
#define EXIT_FAILURE 1
#define EXIT_SUCCESS 0
double atof(const char *), strtod(const char *, char **);
int atoi(const char *), rand(void), rand_r(unsigned *), posix_memalign(void **, size_t, size_t), atexit(void (*)(void));
int at_quick_exit(void (*)(void)), setenv(const char *, const char *, int), unsetenv(const char *), mkstemp(char *), system(const char *);
int abs(int), mblen(const char *, size_t), mbtowc(wchar_t *, const char *, size_t), wctomb(char *, wchar_t);
int getsubopt(char **, char *const *, char **);
long atol(const char *), strtol(const char *, char **, int), labs(long);
long long atoll(const char *), strtoll(const char *, char **, int), llabs(long long);
float strtof(const char *, char **);
long double strtold(const char *, char **);
unsigned long strtoul(const char *, char **, int);
unsigned long long strtoull(const char *, char **, int);
void srand(unsigned), *malloc(size_t), *calloc(size_t, size_t), *realloc(void *, size_t), free(void *), *aligned_alloc(size_t, size_t);
void *bsearch(const void *, const void *, size_t, size_t, __compar_fn_t), qsort(void *, size_t, size_t, __compar_fn_t);
_Noreturn void abort(void), exit(int), quick_exit(int), _Exit(int);
char *getenv(const char *), *mkdtemp(char *);
div_t div(int, int);
ldiv_t ldiv(long, long);
lldiv_t lldiv(long long, long long);
size_t mbstowcs(wchar_t *, const char *, size_t), wcstombs(char *, const wchar_t *, size_t);

#if defined __USE_MISC || defined __USE_XOPEN
char *l64a(long), *initstate(unsigned, char *, size_t), *setstate(char *), *realpath(const char *, char *);
long a64l(const char *), random(void), lrand48(void), nrand48(unsigned short *), mrand48(void), jrand48(unsigned short *);
void srandom(unsigned), srand48(long), lcong48(unsigned short *);
double drand48(void), erand48(unsigned short *);
unsigned short *seed48(unsigned short *);
int putenv(char *);
#endif

#ifdef __USE_MISC
long long strtoq(const char *, char **, int);
unsigned long long strtouq(const char *, char **, int);
__uint32_t arc4random(void), arc4random_uniform(__uint32_t);
void arc4random_buf(void *, size_t), *reallocarray(void *, size_t, size_t), *valloc(size_t);
int on_exit(void (*)(int, void *), void *), clearenv(void), mkstemps(char *, int), ecvt_r(double, int, int *, int *, char *, size_t);
int fcvt_r(double, int, int *, int *, char *, size_t), qecvt_r(long double, int, int *, int *, char *, size_t);
int qfcvt_r(long double, int, int *, int *, char *, size_t), rpmatch(const char *), getloadavg(double *, int);
char *mktemp(char *), *ecvt(double, int, int *, int *), *fcvt(double, int, int *, int *), *gcvt(double, int, char *);
char *qecvt(long double, int, int *, int *), *qfcvt(long double, int, int *, int *), *qgcvt(long double, int, char *);
#endif

#ifdef __USE_XOPEN
int posix_openpt(int), grantpt(int), unlockpt(int);
char *ptsname(int);
#endif

#ifdef __USE_GNU
int strfromd(char *, size_t, const char *, double), strfromf(char *, size_t, const char *, float);
int strfroml(char *, size_t, const char *, long double), mkstemp64(char *), mkstemps64(char *, int), mkostemp(char *, int);
int mkostemp64(char *, int), mkostemps(char *, int, int), mkostemps64(char *, int, int), ptsname_r(int, char *, size_t), getpt(void);
long strtol_l(const char *, char **, int, locale_t);
unsigned long strtoul_l(const char *, char **, int, locale_t);
long long strtoll_l(const char *, char **, int, locale_t);
unsigned long long strtoull_l(const char *, char **, int, locale_t);
double strtod_l(const char *, char **, locale_t);
float strtof_l(const char *, char **, locale_t);
long double strtold_l(const char *, char **, locale_t);
char *secure_getenv(const char *), *canonicalize_file_name(const char *);
void qsort_r(void *, size_t, size_t, __compar_d_fn_t, void *);
#endif
#endif
