#ifndef _SYS_SELECT_H
#define _SYS_SELECT_H 1
#include <bits/base.h>
#include <bits/order.h>
struct timeval { time_t tv_sec; suseconds_t tv_usec; };
typedef long fd_mask;
typedef struct { fd_mask __bits[128 / sizeof(long)]; } fd_set;
#define __FD_WORD(fd, set) (set)->__bits[(fd) / __WORDSIZE]
#define __FD_BIT(fd) ((fd_mask)(1UL << (fd) % __WORDSIZE))
#define FD_ZERO(set) ((void)(*(set) = (fd_set){0}))
#define FD_SET(fd, set) ((void)(__FD_WORD(fd, set) |= __FD_BIT(fd)))
#define FD_CLR(fd, set) ((void)(__FD_WORD(fd, set) &= ~__FD_BIT(fd)))
#define FD_ISSET(fd, set) ((__FD_WORD(fd, set) & __FD_BIT(fd)) != 0)

#define FD_SETSIZE 1024
int select(int, fd_set *, fd_set *, fd_set *, struct timeval *);
int pselect(int, fd_set *, fd_set *, fd_set *, const struct timespec *, const sigset_t *);

#ifdef __USE_MISC
#define NFDBITS __BY_MODEL(64, 32)
#endif
#endif
