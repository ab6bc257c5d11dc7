// A decoder writes three bytes for every four that it reads, and a sum grows by at most 255 a round.
unsigned char next(void);

int main(void) {
  unsigned char out[300];
  unsigned pending = 0;
  int n = next() + 145, bits = 0, written = 0, sum = 0;
  for (int i = 0; i < n; i++) {
    pending = pending << 6 | (next() & 63);
    if ((bits += 6) >= 8) out[written++] = pending >> (bits -= 8);
  }
  for (int i = 0; i < written; i++) sum += out[i];
  return sum;
}
