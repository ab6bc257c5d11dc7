// ltl: G ("busy" -> F !"busy")
int busy, visited;
void walk(int depth) {
  if (depth <= 0 && depth != -1) return;
  if (depth < 0) walk(depth);
  if (depth == 0) return;
  visited = depth;
  walk(depth - 1);
  if (__VERIFIER_nondet_int()) walk(depth - 2);
}
int main(void) {
  for (;;) {
    int depth = __VERIFIER_nondet_int();
    busy = 1;
    walk(depth);
    busy = 0;
  }
}
