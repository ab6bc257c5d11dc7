// ltl: G F "acked" -> G ("pending > 0" -> F "pending == 0")
int acked, pending;
int main(void) {
  for (;;) {
    int n = __VERIFIER_nondet_int();
    if (n > 0) pending = n;
    while (pending > 0) {
      acked = __VERIFIER_nondet_int() != 0;
      if (acked) pending--;
      else pending = n;
      acked = 0;
    }
  }
}
