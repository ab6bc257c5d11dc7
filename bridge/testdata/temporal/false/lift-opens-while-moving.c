// ltl: G ("target != floor" -> F "target == floor") && G !("moving" && "door")
int floor, target, moving, door;
int main(void) {
  for (;;) {
    int call = __VERIFIER_nondet_int();
    if (call < 0 || call > 9) continue;
    door = 0;
    target = call;
    while (floor != target) {
      moving = 1;
      floor += floor < target ? 1 : -1;
    }
    door = 1;
    moving = 0;
  }
}
