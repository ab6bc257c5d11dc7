#ifndef _THREADS_H
#define _THREADS_H 1
#include <bits/threads.h>
#include <time.h>
typedef pthread_t thrd_t;
typedef pthread_mutex_t mtx_t;
typedef pthread_cond_t cnd_t;
typedef unsigned tss_t;
typedef struct { int __state; } once_flag;
typedef int (*thrd_start_t)(void *);
typedef void (*tss_dtor_t)(void *);
enum { thrd_success, thrd_busy, thrd_error, thrd_nomem, thrd_timedout };
enum { mtx_plain, mtx_recursive, mtx_timed };
#define thread_local _Thread_local
#define ONCE_FLAG_INIT { 0 }

#define TSS_DTOR_ITERATIONS 4
int thrd_create(thrd_t *, thrd_start_t, void *), thrd_equal(thrd_t, thrd_t), thrd_sleep(const struct timespec *, struct timespec *);
int thrd_detach(thrd_t), thrd_join(thrd_t, int *), mtx_init(mtx_t *, int), mtx_lock(mtx_t *);
int mtx_timedlock(mtx_t *, const struct timespec *), mtx_trylock(mtx_t *), mtx_unlock(mtx_t *), cnd_init(cnd_t *), cnd_signal(cnd_t *);
int cnd_broadcast(cnd_t *), cnd_wait(cnd_t *, mtx_t *), cnd_timedwait(cnd_t *, mtx_t *, const struct timespec *);
int tss_create(tss_t *, tss_dtor_t), tss_set(tss_t, void *);
thrd_t thrd_current(void);
_Noreturn void thrd_exit(int);
void thrd_yield(void), mtx_destroy(mtx_t *), call_once(once_flag *, void (*)(void)), cnd_destroy(cnd_t *), *tss_get(tss_t);
void tss_delete(tss_t);
#endif
