#ifndef _BICORN_BITS_BASE_H
#define _BICORN_BITS_BASE_H 1
/* The types that several headers share. A declaration of the program's own takes the place of any of them. */
#include <features.h>
typedef __SIZE_TYPE__ size_t;
typedef __PTRDIFF_TYPE__ ssize_t, intptr_t, register_t;
typedef __WCHAR_TYPE__ wchar_t;
typedef __builtin_va_list __gnuc_va_list;
typedef __INT8_TYPE__ int8_t, __int8_t;
typedef __INT16_TYPE__ int16_t, __int16_t;
typedef __INT32_TYPE__ int32_t, __int32_t;
typedef __INT64_TYPE__ int64_t, __int64_t, quad_t, loff_t, off64_t;
typedef __UINT8_TYPE__ u_int8_t, __uint8_t, u_char;
typedef __UINT16_TYPE__ u_int16_t, __uint16_t, u_short, ushort;
typedef __UINT32_TYPE__ u_int32_t, __uint32_t, u_int, uint;
typedef __UINT64_TYPE__ u_int64_t, __uint64_t, u_quad_t, dev_t;
typedef int pid_t, key_t, clockid_t, daddr_t;
typedef unsigned uid_t, gid_t, id_t, mode_t, useconds_t, socklen_t;
typedef long off_t, time_t, clock_t, suseconds_t, blksize_t, blkcnt_t;
typedef unsigned long ino_t, fsblkcnt_t, fsfilcnt_t, u_long, ulong;
typedef size_t nlink_t;
typedef char *caddr_t;
typedef void *timer_t;
typedef struct __locale_struct *locale_t;
typedef struct _IO_FILE FILE;
typedef struct { int __count, __value; } __mbstate_t;
typedef struct { unsigned long __val[128 / sizeof(long)]; } sigset_t;
struct timespec { time_t tv_sec; long tv_nsec; };
/* Picks a value by the data model. */
#ifdef __LP64__
#define __BY_MODEL(lp64, ilp32) lp64
#else
#define __BY_MODEL(lp64, ilp32) ilp32
#endif
#endif
