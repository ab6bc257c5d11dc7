#ifndef _SYS_UIO_H
#define _SYS_UIO_H 1
#include <sys/types.h>
struct iovec { void *iov_base; size_t iov_len; };

#define UIO_MAXIOV 1024
ssize_t readv(int, const struct iovec *, int), writev(int, const struct iovec *, int);

#ifdef __USE_MISC
ssize_t preadv(int, const struct iovec *, int, off_t), pwritev(int, const struct iovec *, int, off_t);
#endif

#ifdef __USE_GNU
#define RWF_HIPRI 1
#define RWF_DSYNC 2
#define RWF_SYNC 4
#define RWF_NOWAIT 8
#define RWF_APPEND 16
#define RWF_NOAPPEND 32
ssize_t preadv64(int, const struct iovec *, int, off64_t), pwritev64(int, const struct iovec *, int, off64_t);
ssize_t preadv2(int, const struct iovec *, int, off_t, int), pwritev2(int, const struct iovec *, int, off_t, int);
ssize_t preadv64v2(int, const struct iovec *, int, off64_t, int), pwritev64v2(int, const struct iovec *, int, off64_t, int);
ssize_t process_vm_readv(pid_t, const struct iovec *, unsigned long, const struct iovec *, unsigned long, unsigned long);
ssize_t process_vm_writev(pid_t, const struct iovec *, unsigned long, const struct iovec *, unsigned long, unsigned long);
#endif
#endif
