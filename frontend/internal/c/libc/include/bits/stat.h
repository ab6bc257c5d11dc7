#ifndef _BICORN_BITS_STAT_H
#define _BICORN_BITS_STAT_H 1
#include <bits/base.h>
#include <bits/order.h>
struct stat {
  dev_t st_dev;
#ifdef __LP64__
  ino_t st_ino; nlink_t st_nlink; mode_t st_mode; uid_t st_uid; gid_t st_gid; dev_t st_rdev;
#else
  short __pad1; ino_t st_ino; mode_t st_mode; nlink_t st_nlink; uid_t st_uid; gid_t st_gid; dev_t st_rdev; short __pad2;
#endif
  off_t st_size; blksize_t st_blksize; blkcnt_t st_blocks;
  struct timespec st_atim, st_mtim, st_ctim;
  long __reserved[__BY_MODEL(3, 2)];
};
#define st_atime st_atim.tv_sec
#define st_mtime st_mtim.tv_sec
#define st_ctime st_ctim.tv_sec
#define UTIME_NOW 1073741823L
#define UTIME_OMIT 1073741822L
#define S_ISUID 2048
#define S_ISGID 1024
#define S_IRUSR 256
#define S_IWUSR 128
#define S_IXUSR 64
#define S_IRWXU 448
#define S_IRGRP 32
#define S_IWGRP 16
#define S_IXGRP 8
#define S_IRWXG 56
#define S_IROTH 4
#define S_IWOTH 2
#define S_IXOTH 1
#define S_IRWXO 7
#endif
