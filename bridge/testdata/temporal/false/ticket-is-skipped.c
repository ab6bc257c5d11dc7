// ltl: G ("waiting" -> F !"waiting")
int waiting;
int main(void) {
  unsigned char serving = 0;
  for (;;) {
    unsigned char ticket = __VERIFIER_nondet_uchar();
    waiting = 1;
    while (serving != ticket) serving += 2;
    waiting = 0;
  }
}
