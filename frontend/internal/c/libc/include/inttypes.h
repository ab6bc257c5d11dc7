#ifndef _INTTYPES_H
#define _INTTYPES_H 1
#include <stdint.h>
typedef struct { intmax_t quot, rem; } imaxdiv_t;
#ifdef __linux__
#define __LENGTH_FAST16 __BY_MODEL("l", "")
#else
#define __LENGTH_FAST16 "h"
#endif
#if __SIZEOF_INT__ == 2
#define __LENGTH32 "l"
#else
#define __LENGTH32
#endif

#define PRId8 "d"
#define PRId16 "d"
#define PRId32 __LENGTH32 "d"
#define PRId64 __BY_MODEL("ld", "lld")
#define PRIdLEAST8 "d"
#define PRIdLEAST16 "d"
#define PRIdLEAST32 __LENGTH32 "d"
#define PRIdLEAST64 __BY_MODEL("ld", "lld")
#define PRIdFAST8 "d"
#define PRIdFAST16 __BY_MODEL("ld", "d")
#define PRIdFAST32 __BY_MODEL("l", __LENGTH32) "d"
#define PRIdFAST64 __BY_MODEL("ld", "lld")
#define PRIi8 "i"
#define PRIi16 "i"
#define PRIi32 __LENGTH32 "i"
#define PRIi64 __BY_MODEL("li", "lli")
#define PRIiLEAST8 "i"
#define PRIiLEAST16 "i"
#define PRIiLEAST32 __LENGTH32 "i"
#define PRIiLEAST64 __BY_MODEL("li", "lli")
#define PRIiFAST8 "i"
#define PRIiFAST16 __BY_MODEL("li", "i")
#define PRIiFAST32 __BY_MODEL("l", __LENGTH32) "i"
#define PRIiFAST64 __BY_MODEL("li", "lli")
#define PRIo8 "o"
#define PRIo16 "o"
#define PRIo32 __LENGTH32 "o"
#define PRIo64 __BY_MODEL("lo", "llo")
#define PRIoLEAST8 "o"
#define PRIoLEAST16 "o"
#define PRIoLEAST32 __LENGTH32 "o"
#define PRIoLEAST64 __BY_MODEL("lo", "llo")
#define PRIoFAST8 "o"
#define PRIoFAST16 __BY_MODEL("lo", "o")
#define PRIoFAST32 __BY_MODEL("l", __LENGTH32) "o"
#define PRIoFAST64 __BY_MODEL("lo", "llo")
#define PRIu8 "u"
#define PRIu16 "u"
#define PRIu32 __LENGTH32 "u"
#define PRIu64 __BY_MODEL("lu", "llu")
#define PRIuLEAST8 "u"
#define PRIuLEAST16 "u"
#define PRIuLEAST32 __LENGTH32 "u"
#define PRIuLEAST64 __BY_MODEL("lu", "llu")
#define PRIuFAST8 "u"
#define PRIuFAST16 __BY_MODEL("lu", "u")
#define PRIuFAST32 __BY_MODEL("l", __LENGTH32) "u"
#define PRIuFAST64 __BY_MODEL("lu", "llu")
#define PRIx8 "x"
#define PRIx16 "x"
#define PRIx32 __LENGTH32 "x"
#define PRIx64 __BY_MODEL("lx", "llx")
#define PRIxLEAST8 "x"
#define PRIxLEAST16 "x"
#define PRIxLEAST32 __LENGTH32 "x"
#define PRIxLEAST64 __BY_MODEL("lx", "llx")
#define PRIxFAST8 "x"
#define PRIxFAST16 __BY_MODEL("lx", "x")
#define PRIxFAST32 __BY_MODEL("l", __LENGTH32) "x"
#define PRIxFAST64 __BY_MODEL("lx", "llx")
#define PRIX8 "X"
#define PRIX16 "X"
#define PRIX32 __LENGTH32 "X"
#define PRIX64 __BY_MODEL("lX", "llX")
#define PRIXLEAST8 "X"
#define PRIXLEAST16 "X"
#define PRIXLEAST32 __LENGTH32 "X"
#define PRIXLEAST64 __BY_MODEL("lX", "llX")
#define PRIXFAST8 "X"
#define PRIXFAST16 __BY_MODEL("lX", "X")
#define PRIXFAST32 __BY_MODEL("l", __LENGTH32) "X"
#define PRIXFAST64 __BY_MODEL("lX", "llX")
#define PRIdMAX __BY_MODEL("ld", "lld")
#define PRIiMAX __BY_MODEL("li", "lli")
#define PRIoMAX __BY_MODEL("lo", "llo")
#define PRIuMAX __BY_MODEL("lu", "llu")
#define PRIxMAX __BY_MODEL("lx", "llx")
#define PRIXMAX __BY_MODEL("lX", "llX")
#define PRIdPTR __BY_MODEL("ld", "d")
#define PRIiPTR __BY_MODEL("li", "i")
#define PRIoPTR __BY_MODEL("lo", "o")
#define PRIuPTR __BY_MODEL("lu", "u")
#define PRIxPTR __BY_MODEL("lx", "x")
#define PRIXPTR __BY_MODEL("lX", "X")
#define SCNd8 "hhd"
#define SCNd16 "hd"
#define SCNd32 __LENGTH32 "d"
#define SCNd64 __BY_MODEL("ld", "lld")
#define SCNdLEAST8 "hhd"
#define SCNdLEAST16 "hd"
#define SCNdLEAST32 __LENGTH32 "d"
#define SCNdLEAST64 __BY_MODEL("ld", "lld")
#define SCNdFAST8 "hhd"
#define SCNdFAST16 __LENGTH_FAST16 "d"
#define SCNdFAST32 __BY_MODEL("l", __LENGTH32) "d"
#define SCNdFAST64 __BY_MODEL("ld", "lld")
#define SCNi8 "hhi"
#define SCNi16 "hi"
#define SCNi32 __LENGTH32 "i"
#define SCNi64 __BY_MODEL("li", "lli")
#define SCNiLEAST8 "hhi"
#define SCNiLEAST16 "hi"
#define SCNiLEAST32 __LENGTH32 "i"
#define SCNiLEAST64 __BY_MODEL("li", "lli")
#define SCNiFAST8 "hhi"
#define SCNiFAST16 __LENGTH_FAST16 "i"
#define SCNiFAST32 __BY_MODEL("l", __LENGTH32) "i"
#define SCNiFAST64 __BY_MODEL("li", "lli")
#define SCNu8 "hhu"
#define SCNu16 "hu"
#define SCNu32 __LENGTH32 "u"
#define SCNu64 __BY_MODEL("lu", "llu")
#define SCNuLEAST8 "hhu"
#define SCNuLEAST16 "hu"
#define SCNuLEAST32 __LENGTH32 "u"
#define SCNuLEAST64 __BY_MODEL("lu", "llu")
#define SCNuFAST8 "hhu"
#define SCNuFAST16 __LENGTH_FAST16 "u"
#define SCNuFAST32 __BY_MODEL("l", __LENGTH32) "u"
#define SCNuFAST64 __BY_MODEL("lu", "llu")
#define SCNo8 "hho"
#define SCNo16 "ho"
#define SCNo32 __LENGTH32 "o"
#define SCNo64 __BY_MODEL("lo", "llo")
#define SCNoLEAST8 "hho"
#define SCNoLEAST16 "ho"
#define SCNoLEAST32 __LENGTH32 "o"
#define SCNoLEAST64 __BY_MODEL("lo", "llo")
#define SCNoFAST8 "hho"
#define SCNoFAST16 __LENGTH_FAST16 "o"
#define SCNoFAST32 __BY_MODEL("l", __LENGTH32) "o"
#define SCNoFAST64 __BY_MODEL("lo", "llo")
#define SCNx8 "hhx"
#define SCNx16 "hx"
#define SCNx32 __LENGTH32 "x"
#define SCNx64 __BY_MODEL("lx", "llx")
#define SCNxLEAST8 "hhx"
#define SCNxLEAST16 "hx"
#define SCNxLEAST32 __LENGTH32 "x"
#define SCNxLEAST64 __BY_MODEL("lx", "llx")
#define SCNxFAST8 "hhx"
#define SCNxFAST16 __LENGTH_FAST16 "x"
#define SCNxFAST32 __BY_MODEL("l", __LENGTH32) "x"
#define SCNxFAST64 __BY_MODEL("lx", "llx")
#define SCNdMAX __BY_MODEL("ld", "lld")
#define SCNiMAX __BY_MODEL("li", "lli")
#define SCNoMAX __BY_MODEL("lo", "llo")
#define SCNuMAX __BY_MODEL("lu", "llu")
#define SCNxMAX __BY_MODEL("lx", "llx")
#define SCNdPTR __BY_MODEL("ld", "d")
#define SCNiPTR __BY_MODEL("li", "i")
#define SCNoPTR __BY_MODEL("lo", "o")
#define SCNuPTR __BY_MODEL("lu", "u")
#define SCNxPTR __BY_MODEL("lx", "x")
intmax_t imaxabs(intmax_t), strtoimax(const char *, char **, int), wcstoimax(const wchar_t *, wchar_t **, int);
imaxdiv_t imaxdiv(intmax_t, intmax_t);
uintmax_t strtoumax(const char *, char **, int), wcstoumax(const wchar_t *, wchar_t **, int);
#endif
