// Tables are read and written at indices that depend on data.
int input(void);
static const unsigned char small[8] = {3, 1, 4, 1, 5, 2, 6, 5}, large[8] = {3, 1, 4, 1, 5, 9, 2, 6};

int main(void) {
  unsigned char box[256], j = 0;
  int counts[7] = {0};
  for (int i = 0; i < 256; i++) box[i] = i;
  for (int i = 0; input(); i = (i + 1) % 256) {
    unsigned char was = box[i];
    j += was + (unsigned char)input();
    box[i] = box[j];
    box[j] = was;
    counts[small[(was ^ j) >> 5]] = i;
    counts[large[box[j] & 7]] = i; // FAILS
  }
  return counts[0];
}
