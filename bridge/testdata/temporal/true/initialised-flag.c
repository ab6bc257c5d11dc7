// ltl: G ("error" -> F "reported")
int error, reported;
int check(int value) {
  int verbose = 1;
  if (value < 0) {
    error = 1;
    if (verbose) reported = 1;
  }
  return value;
}
int main(void) {
  for (int i = 0; i < 10; i++) check(__VERIFIER_nondet_int());
}
