#include <stdint.h>
#include <string.h>
#include <unistd.h>

int main(void) {
  uint8_t packet[18], payload[16];
  ssize_t size = read(0, packet, sizeof packet);
  if (size < 2) return 1;
  uint8_t length = packet[0];
  // The length comes from outside. Is this test enough?
  if (length > size - 1) return 1;
  memcpy(payload, packet + 1, length);
  return 0;
}
