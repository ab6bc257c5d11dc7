#ifndef _SYS_TIME_H
#define _SYS_TIME_H 1
#include <sys/select.h>
struct timezone { int tz_minuteswest, tz_dsttime; };
struct itimerval { struct timeval it_interval, it_value; };
typedef int __itimer_which_t;
#ifdef __USE_MISC
#define timerisset(t) ((t)->tv_sec || (t)->tv_usec)
#define timerclear(t) ((t)->tv_sec = (t)->tv_usec = 0)
#define timercmp(a, b, op) ((a)->tv_sec != (b)->tv_sec ? (a)->tv_sec op (b)->tv_sec : (a)->tv_usec op (b)->tv_usec)
#define __timer(a, op, b, to, carries) do { (to)->tv_sec = (a)->tv_sec op (b)->tv_sec; (to)->tv_usec = (a)->tv_usec op (b)->tv_usec; \
  if ((to)->tv_usec carries) { (to)->tv_sec op##= 1; (to)->tv_usec -= op 1000000; } } while (0)
#define timeradd(a, b, sum) __timer(a, +, b, sum, >= 1000000)
#define timersub(a, b, difference) __timer(a, -, b, difference, < 0)
#endif

#define ITIMER_REAL 0
#define ITIMER_VIRTUAL 1
#define ITIMER_PROF 2
int gettimeofday(struct timeval *, void *), getitimer(__itimer_which_t, struct itimerval *);
int setitimer(__itimer_which_t, const struct itimerval *, struct itimerval *), utimes(const char *, const struct timeval *);

#ifdef __USE_MISC
int settimeofday(const struct timeval *, const struct timezone *), adjtime(const struct timeval *, struct timeval *);
int lutimes(const char *, const struct timeval *), futimes(int, const struct timeval *);
#endif

#ifdef __USE_GNU
int futimesat(int, const char *, const struct timeval *);
#endif
#endif
