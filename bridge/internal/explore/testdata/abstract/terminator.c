// Cursors stop at the zero that ends a long text. One of them steps over it.
int input(void);

static const char *skip(const char *p, char until) {
  while (*p && *p != until) p++;
  return p;
}

int main(void) {
  char text[3000] = "";
  for (int i = 0; i < 2999; i++) text[i] = input();
  const char *p = skip(text, '=');
  while (*p == ' ' || (*p == '\\' && p[1])) p += *p == ' ' ? 1 : 2;
  p = skip(p, '"');
  return p[1]; // FAILS
}
