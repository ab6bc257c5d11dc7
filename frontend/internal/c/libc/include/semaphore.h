#ifndef _SEMAPHORE_H
#define _SEMAPHORE_H 1
#include <sys/types.h>
typedef __OPAQUE(__BY_MODEL(32, 16)) sem_t;
#define SEM_FAILED ((sem_t *)0)

int sem_init(sem_t *, int, unsigned), sem_destroy(sem_t *), sem_close(sem_t *), sem_unlink(const char *), sem_wait(sem_t *);
int sem_timedwait(sem_t *, const struct timespec *), sem_trywait(sem_t *), sem_post(sem_t *), sem_getvalue(sem_t *, int *);
sem_t *sem_open(const char *, int, ...);

#ifdef __USE_GNU
int sem_clockwait(sem_t *, clockid_t, const struct timespec *);
#endif
#endif
