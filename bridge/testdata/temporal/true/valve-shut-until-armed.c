// ltl: "armed" R !"open"
int armed, open;
int main(void) {
  int pressure = 0;
  for (;;) {
    if (__VERIFIER_nondet_int() && pressure < 100) pressure++;
    if (pressure > 20 && __VERIFIER_nondet_int()) armed = 1;
    open = armed && pressure > 50;
  }
}
