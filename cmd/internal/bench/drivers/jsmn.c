/* Parses any 200 bytes as JSON. */
#include "input.h"
#include <jsmn.h>

enum { BYTES = 200, TOKENS = 32 };

int main(void) {
  char text[BYTES];
  jsmntok_t tokens[TOKENS];
  jsmn_parser parser;
  scramble(text, BYTES);
  jsmn_init(&parser);
  return jsmn_parse(&parser, text, BYTES, tokens, TOKENS + SLIP) < 0;
}
