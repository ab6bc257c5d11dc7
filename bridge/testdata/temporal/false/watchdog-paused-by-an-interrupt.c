// ltl: G F ("kicked" || "reset")
int kicked, reset;
int main(void) {
  int timer = 50;
  for (;;) {
    int event = __VERIFIER_nondet_int();
    if (event == 1) {
      kicked = 1;
      timer = 50;
      kicked = 0;
    } else if (event != 2) {
      timer--;
    }
    if (timer <= 0) {
      reset = 1;
      timer = 50;
      reset = 0;
    }
  }
}
