// ltl: G ("session != 0" -> F "session == 0")
#include <stdlib.h>
struct session { int left; } *session;
int main(void) {
  for (;;) {
    session = malloc(sizeof *session);
    if (!session) continue;
    session->left = __VERIFIER_nondet_int();
    while (session->left > 0) session->left -= 1;
    free(session);
    session = 0;
  }
}
