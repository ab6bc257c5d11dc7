#ifndef _POLL_H
#define _POLL_H 1
#include <bits/base.h>
typedef unsigned long nfds_t;
struct pollfd { int fd; short events, revents; };

#define POLLIN 1
#define POLLPRI 2
#define POLLOUT 4
#define POLLRDNORM 64
#define POLLRDBAND 128
#define POLLWRNORM 256
#define POLLWRBAND 512
#define POLLERR 8
#define POLLHUP 16
#define POLLNVAL 32
int poll(struct pollfd *, nfds_t, int);

#ifdef __USE_GNU
#define POLLMSG 1024
#define POLLREMOVE 4096
#define POLLRDHUP 8192
int ppoll(struct pollfd *, nfds_t, const struct timespec *, const sigset_t *);
#endif
#endif
