#ifndef _ENDIAN_H
#define _ENDIAN_H 1
#include <bits/base.h>
#include <bits/order.h>
#ifdef __USE_MISC
#define htobe16(x) __builtin_bswap16(x)
#define be16toh(x) __builtin_bswap16(x)
#define htole16(x) ((__uint16_t)(x))
#define le16toh(x) ((__uint16_t)(x))
#define htobe32(x) __builtin_bswap32(x)
#define be32toh(x) __builtin_bswap32(x)
#define htole32(x) ((__uint32_t)(x))
#define le32toh(x) ((__uint32_t)(x))
#define htobe64(x) __builtin_bswap64(x)
#define be64toh(x) __builtin_bswap64(x)
#define htole64(x) ((__uint64_t)(x))
#define le64toh(x) ((__uint64_t)(x))
#endif

#ifdef __USE_MISC
#define LITTLE_ENDIAN 1234
#define BIG_ENDIAN 4321
#define PDP_ENDIAN 3412
#define BYTE_ORDER 1234
#endif
#endif
