/* gcc's builtins for bits and byte order. None has a loop, and each mask is one run of ones, which is linear arithmetic. */
#include "model.h"

#define BIT(x, i) (int)((x) >> (i) & 1)
#define ONES4(x, i) (BIT(x, i) + BIT(x, i + 1) + BIT(x, i + 2) + BIT(x, i + 3))
#define ONES16(x, i) (ONES4(x, i) + ONES4(x, i + 4) + ONES4(x, i + 8) + ONES4(x, i + 12))

static int ones32(uint32_t x) { return ONES16(x, 0) + ONES16(x, 16); }
int __builtin_popcount(unsigned x) { return ones32(x); }
int __builtin_popcountll(unsigned long long x) { return ones32(x) + ones32(x >> 32); }
int __builtin_popcountl(unsigned long x) { return __builtin_popcountll(x); }

int __builtin_parity(unsigned x) { return __builtin_popcount(x) % 2; }
int __builtin_parityl(unsigned long x) { return __builtin_popcountl(x) % 2; }
int __builtin_parityll(unsigned long long x) { return __builtin_popcountll(x) % 2; }

/* The number of bits that x needs. */
static int width(unsigned long long x) {
  int n = 0;
#define HALVE(bits) if (x >= 1ULL << bits) x >>= bits, n += bits
  HALVE(32); HALVE(16); HALVE(8); HALVE(4); HALVE(2); HALVE(1);
  return x ? n + 1 : n;
}

#define LEADING(x) __bicorn_require(x != 0); return 8 * (int)sizeof x - width(x)
int __builtin_clz(unsigned x) { LEADING(x); }
int __builtin_clzl(unsigned long x) { LEADING(x); }
int __builtin_clzll(unsigned long long x) { LEADING(x); }

#define REDUNDANT(x) return 8 * (int)sizeof x - 1 - width(x < 0 ? ~x : x)
int __builtin_clrsb(int x) { REDUNDANT(x); }
int __builtin_clrsbl(long x) { REDUNDANT(x); }
int __builtin_clrsbll(long long x) { REDUNDANT(x); }

int __builtin_ctzll(unsigned long long x) {
  __bicorn_require(x != 0);
  int n = 0;
#define DROP(bits) if (x % (1ULL << bits) == 0) x >>= bits, n += bits
  DROP(32); DROP(16); DROP(8); DROP(4); DROP(2); DROP(1);
  return n;
}

int __builtin_ctz(unsigned x) {
  __bicorn_require(x != 0);
  int n = 0;
  DROP(16); DROP(8); DROP(4); DROP(2); DROP(1);
  return n;
}

int __builtin_ctzl(unsigned long x) { return sizeof x == sizeof(int) ? __builtin_ctz(x) : __builtin_ctzll(x); }

int ffs(int x) { return x ? __builtin_ctz(x) + 1 : 0; }
int ffsl(long x) { return x ? __builtin_ctzl(x) + 1 : 0; }
int ffsll(long long x) { return x ? __builtin_ctzll(x) + 1 : 0; }

uint16_t __builtin_bswap16(uint16_t x) { return x % 256 * 256 + x / 256; }
uint32_t __builtin_bswap32(uint32_t x) { return x % 256 * 0x1000000 + x / 256 % 256 * 0x10000 + x / 0x10000 % 256 * 256 + x / 0x1000000; }
uint64_t __builtin_bswap64(uint64_t x) { return __builtin_bswap32(x) * 0x100000000 + __builtin_bswap32(x >> 32); }

uint16_t htons(uint16_t x) { return __builtin_bswap16(x); }
uint16_t ntohs(uint16_t x) { return __builtin_bswap16(x); }
uint32_t htonl(uint32_t x) { return __builtin_bswap32(x); }
uint32_t ntohl(uint32_t x) { return __builtin_bswap32(x); }

/* Advice to the compiler */

void __builtin_prefetch(const void *p, ...) {}
long __builtin_expect_with_probability(long value, long expected, double probability) { return value; }
