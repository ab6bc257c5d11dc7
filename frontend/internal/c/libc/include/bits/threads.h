#ifndef _BICORN_BITS_THREADS_H
#define _BICORN_BITS_THREADS_H 1
#include <bits/base.h>
#define __OPAQUE(size) union { char __size[size]; long __align; }
typedef unsigned long pthread_t;
typedef int pthread_once_t;
typedef volatile int pthread_spinlock_t;
typedef unsigned pthread_key_t;
/* The kind is the fourth or fifth value of an initialiser. */
typedef struct { long __lock; int __count, __owner, __kind, __rest[__BY_MODEL(5, 2)]; } pthread_mutex_t;
typedef struct { int __kind; } pthread_mutexattr_t, pthread_condattr_t, pthread_barrierattr_t;
typedef struct { long long __state[6]; } pthread_cond_t;
typedef __OPAQUE(__BY_MODEL(56, 36)) pthread_attr_t;
typedef __OPAQUE(__BY_MODEL(56, 32)) pthread_rwlock_t;
typedef __OPAQUE(8) pthread_rwlockattr_t;
typedef __OPAQUE(__BY_MODEL(32, 20)) pthread_barrier_t;
#endif
