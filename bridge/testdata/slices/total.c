// A hash works out from its total how many bytes wait in its buffer.
#include <string.h>
unsigned char next(void);

static struct hash { unsigned long total; unsigned sum; unsigned char buffer[64]; } *start(struct hash *h) {
  h->total = h->sum = 0;
  return h;
}

static void update(struct hash *h, const unsigned char *input, unsigned long n) {
  unsigned long have = h->total % 64;
  h->total += n;
  if (have + n >= 64) {
    memcpy(h->buffer + have, input, 64 - have);
    for (int i = 0; i < 64; i++) h->sum ^= h->buffer[i];
    input += 64 - have, n -= 64 - have, have = 0;
  }
  memcpy(h->buffer + have, input, n);
}

int main(void) {
  struct hash h;
  unsigned char text[60];
  for (int i = 0; i < 60; i++) text[i] = next();
  update(start(&h), text, next() % 61);
  update(&h, text, next() % 61);
  return h.sum == 0;
}
