/* Pushes any numbers through a ring of 16, and reads back what is left. */
#include "input.h"
#include <utringbuffer.h>

enum { ROOM = 16 };

int main(void) {
  UT_ringbuffer ring;
  utringbuffer_init(&ring, ROOM, &ut_int_icd);
  if (!ring.d)
    return 1;
  for (unsigned n = up_to(100); n > 0; n--) {
    int value = __VERIFIER_nondet_int();
    utringbuffer_push_back(&ring, &value);
  }
  int all = 0;
  for (unsigned i = 0; i < utringbuffer_len(&ring) + SLIP; i++)
    all ^= *(int *)utringbuffer_eltptr(&ring, i);
  utringbuffer_done(&ring);
  return all;
}
