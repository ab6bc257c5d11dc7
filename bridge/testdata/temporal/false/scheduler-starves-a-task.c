// ltl: G ("wants[1]" -> F "owner == 1")
int wants[3], owner = -1;
int main(void) {
  int turn = 0;
  for (;;) {
    int i = __VERIFIER_nondet_int();
    if (i >= 0 && i < 3) wants[i] = 1;
    if (wants[turn]) {
      owner = turn;
      wants[turn] = 0;
      owner = -1;
      continue;
    }
    turn = turn == 2 ? 0 : turn + 1;
  }
}
