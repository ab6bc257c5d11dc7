// ltl: G F "light == GREEN" && G ("light == GREEN" -> ("light == GREEN" U "light == AMBER"))
enum colour { RED, GREEN, AMBER } light;
void wait(int ticks) {
  while (ticks > 0) ticks--;
}
int main(void) {
  for (;;) {
    wait(30);
    light = GREEN;
    wait(__VERIFIER_nondet_int());
    light = AMBER;
    wait(3);
    light = RED;
  }
}
