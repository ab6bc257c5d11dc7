/* Semaphores and barriers. Their state is at the start of the object. */
#include "model.h"
#include <pthread.h>
#include <semaphore.h>

void __VERIFIER_atomic_begin(void), __VERIFIER_atomic_end(void);

#define UNITS(s) ((_Atomic int *)(s))

int sem_init(sem_t *s, int between_processes, unsigned units) {
  if (units > INT_MAX) return __bicorn_errno(EINVAL), -1;
  *(int *)s = units;
  return 0;
}

int sem_destroy(sem_t *s) { return 0; }

int sem_post(sem_t *s) {
  __VERIFIER_atomic_begin();
  int units = *UNITS(s);
  if (units < INT_MAX) *UNITS(s) = units + 1;
  __VERIFIER_atomic_end();
  return units < INT_MAX ? 0 : -1;
}

static int take(sem_t *s) {
  __VERIFIER_atomic_begin();
  int units = *UNITS(s);
  if (units > 0) *UNITS(s) = units - 1;
  __VERIFIER_atomic_end();
  return units > 0;
}

int sem_wait(sem_t *s) {
  do __bicorn_await(UNITS(s), 0);
  while (!take(s));
  return 0;
}

int sem_trywait(sem_t *s) { return take(s) ? 0 : (__bicorn_errno(EAGAIN), -1); }

int sem_timedwait(sem_t *s, const struct timespec *until) {
  if (take(s)) return 0;
  __bicorn_read(until, sizeof *until);
  return __bicorn_errno(ETIMEDOUT), -1;
}

int sem_getvalue(sem_t *s, int *units) {
  *units = *UNITS(s);
  return 0;
}

struct barrier { _Atomic int size, waiting, phase; };

int pthread_barrier_init(pthread_barrier_t *barrier, const pthread_barrierattr_t *attributes, unsigned size) {
  struct barrier *b = (struct barrier *)barrier;
  if (size == 0 || size > INT_MAX) return EINVAL;
  __VERIFIER_atomic_begin();
  b->size = size, b->waiting = 0, b->phase = 0;
  __VERIFIER_atomic_end();
  return 0;
}

int pthread_barrier_destroy(pthread_barrier_t *barrier) { return 0; }

/* The last to come is the serial thread, as in the GNU library. */
int pthread_barrier_wait(pthread_barrier_t *barrier) {
  struct barrier *b = (struct barrier *)barrier;
  __VERIFIER_atomic_begin();
  int phase = b->phase, waiting = b->waiting + 1, is_last = waiting == b->size;
  b->waiting = is_last ? 0 : waiting;
  if (is_last) b->phase = phase + 1;
  __VERIFIER_atomic_end();
  if (is_last) return PTHREAD_BARRIER_SERIAL_THREAD;
  do __bicorn_await(&b->phase, phase);
  while (b->phase == phase);
  return 0;
}
