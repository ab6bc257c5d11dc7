// ltl: G ("heating" -> F "temperature >= 20")
int heating, temperature = 15;
int main(void) {
  for (;;) {
    heating = temperature < 20;
    int change = __VERIFIER_nondet_int();
    if (change < 1 || change > 3) change = 1;
    if (heating) temperature += change;
    else temperature -= change;
  }
}
