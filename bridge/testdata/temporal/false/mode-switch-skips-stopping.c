// ltl: G ("mode == RUN" -> ("mode == RUN" U "mode == STOPPING") || G "mode == RUN")
enum { IDLE, RUN, STOPPING } mode;
int main(void) {
  for (;;) {
    int key = __VERIFIER_nondet_int();
    switch (mode) {
    case IDLE: if (key == 1) mode = RUN; break;
    case RUN: if (key == 2) mode = STOPPING; else if (key == 9) mode = IDLE; break;
    case STOPPING: mode = IDLE; break;
    }
  }
}
