// ltl: G F "disk" && G F "net" -> G F "synced"
int disk, net, synced;
int main(void) {
  int read = 0, written = 0;
  for (;;) {
    disk = __VERIFIER_nondet_int() != 0;
    net = __VERIFIER_nondet_int() != 0;
    if (disk) read = 1;
    if (net && read) written = 1;
    disk = net = 0;
    if (written) {
      synced = 1;
      synced = read = written = 0;
    }
  }
}
