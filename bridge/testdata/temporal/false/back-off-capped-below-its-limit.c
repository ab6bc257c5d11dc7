// ltl: F ("sent" || "gave_up")
int sent, gave_up;
int main(void) {
  int delay = 1;
  while (!sent) {
    if (__VERIFIER_nondet_int()) {
      sent = 1;
    } else if (delay > 1000) {
      gave_up = 1;
      break;
    } else {
      for (int t = 0; t < delay; t++) {}
      delay = delay < 64 ? 2 * delay : 64;
    }
  }
}
