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
#endif
