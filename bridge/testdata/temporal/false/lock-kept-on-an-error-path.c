// ltl: G ("locked" -> F !"locked")
int locked;
void acquire(void) { locked = 1; }
void release(void) { locked = 0; }
int main(void) {
  while (__VERIFIER_nondet_int()) {
    acquire();
    int n = __VERIFIER_nondet_int();
    while (n > 0) n--;
    if (__VERIFIER_nondet_int() == 17) {
      break;
    }
    release();
  }
  for (;;) {}
}
