#ifndef _SYS_STAT_H
#define _SYS_STAT_H 1
#include <bits/stat.h>
#define S_ISDIR(mode) (((mode) & 0170000) == __S_IFDIR)
#define S_ISCHR(mode) (((mode) & 0170000) == __S_IFCHR)
#define S_ISBLK(mode) (((mode) & 0170000) == __S_IFBLK)
#define S_ISREG(mode) (((mode) & 0170000) == __S_IFREG)
#define S_ISLNK(mode) (((mode) & 0170000) == __S_IFLNK)
#define S_ISSOCK(mode) (((mode) & 0170000) == __S_IFSOCK)
#define S_ISFIFO(mode) (((mode) & 0170000) == 0010000)
#define __S_IFCHR 0020000
#define __S_IFDIR 0040000
#define __S_IFBLK 0060000
#define __S_IFREG 0100000
#define __S_IFLNK 0120000
#define __S_IFSOCK 0140000

int stat(const char *, struct stat *), fstat(int, struct stat *), fstatat(int, const char *, struct stat *, int);
int lstat(const char *, struct stat *), chmod(const char *, mode_t), fchmod(int, mode_t), fchmodat(int, const char *, mode_t, int);
int mkdir(const char *, mode_t), mkdirat(int, const char *, mode_t), mkfifo(const char *, mode_t), mkfifoat(int, const char *, mode_t);
int utimensat(int, const char *, const struct timespec *, int), futimens(int, const struct timespec *);
mode_t umask(mode_t);

#if defined __USE_MISC || defined __USE_XOPEN
#define S_IFMT 61440
#define S_IFDIR 16384
#define S_IFCHR 8192
#define S_IFBLK 24576
#define S_IFREG 32768
#define S_IFIFO 4096
#define S_IFLNK 40960
#define S_IFSOCK 49152
#define S_ISVTX 512
int mknod(const char *, mode_t, dev_t), mknodat(int, const char *, mode_t, dev_t);
#endif

#ifdef __USE_MISC
#define S_IREAD 256
#define S_IWRITE 128
#define S_IEXEC 64
#define ACCESSPERMS 511
#define ALLPERMS 4095
#define DEFFILEMODE 438
#define S_BLKSIZE 512
int lchmod(const char *, mode_t);
#endif

#ifdef __USE_GNU
mode_t getumask(void);
#endif
#endif
