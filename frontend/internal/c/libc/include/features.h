#ifndef _FEATURES_H
#define _FEATURES_H 1
#define __GNU_LIBRARY__ 6
#define __GLIBC__ 2
#define __GLIBC_MINOR__ 36
#define __GLIBC_PREREQ(major, minor) (__GLIBC__ > (major) || __GLIBC__ == (major) && __GLIBC_MINOR__ >= (minor))
#define __GNUC_PREREQ(major, minor) (__GNUC__ > (major) || __GNUC__ == (major) && __GNUC_MINOR__ >= (minor))
#if defined __LP64__
#define __WORDSIZE 64
#else
#define __WORDSIZE 32
#endif
#define __TIMESIZE __WORDSIZE
#if defined __linux__ && __WORDSIZE == 32 && (_FILE_OFFSET_BITS == 64 || _TIME_BITS == 64)
#if __has_include(<bits/wordsize.h>) /* which makes the unit start again, with the installed library */
#else
#error the built-in headers have no 64-bit off_t or time_t in ILP32; install those of the GNU C library
#endif
#endif

#ifdef _GNU_SOURCE
#define __USE_GNU 1
#define _ISOC99_SOURCE 1
#define _ISOC11_SOURCE 1
#define _ISOC2X_SOURCE 1
#define _XOPEN_SOURCE 700
#define _XOPEN_SOURCE_EXTENDED 1
#define _LARGEFILE64_SOURCE 1
#endif
#if defined _GNU_SOURCE || defined _BSD_SOURCE || defined _SVID_SOURCE || defined _DEFAULT_SOURCE || \
  !(defined _ISOC99_SOURCE || defined _ISOC11_SOURCE || defined _ISOC2X_SOURCE || defined _POSIX_SOURCE || defined _POSIX_C_SOURCE || defined _XOPEN_SOURCE)
#define _DEFAULT_SOURCE 1
#define __USE_MISC 1
#define _POSIX_C_SOURCE 200809L
#elif !defined _POSIX_C_SOURCE && !defined _POSIX_SOURCE
#if !defined _XOPEN_SOURCE || _XOPEN_SOURCE + 0 >= 700
#define _POSIX_C_SOURCE 200809L
#elif _XOPEN_SOURCE + 0 >= 600
#define _POSIX_C_SOURCE 200112L
#elif _XOPEN_SOURCE + 0 >= 500
#define _POSIX_C_SOURCE 199506L
#else
#define _POSIX_C_SOURCE 2
#endif
#define _POSIX_SOURCE 1
#endif
#ifdef _DEFAULT_SOURCE
#define _POSIX_SOURCE 1
#endif
#ifdef _XOPEN_SOURCE
#define __USE_XOPEN 1
#endif
#if _XOPEN_SOURCE + 0 >= 500
#define __USE_XOPEN_EXTENDED 1
#define __USE_UNIX98 1
#define _LARGEFILE_SOURCE 1
#endif
#if _POSIX_C_SOURCE + 0 >= 199506L
#define __USE_POSIX2 1
#define __USE_POSIX199309 1
#define __USE_POSIX199506 1
#endif
#if _POSIX_C_SOURCE + 0 >= 200112L
#define __USE_XOPEN2K 1
#endif
#if _POSIX_C_SOURCE + 0 >= 200809L
#define __USE_XOPEN2K8 1
#define __USE_ATFILE 1
#define _ATFILE_SOURCE 1
#endif
#define __USE_POSIX 1
#define __USE_ISOC95 1
#define __USE_ISOC99 1
#define __USE_ISOC11 1
#define __USE_FORTIFY_LEVEL 0
#include <sys/cdefs.h>
#endif
