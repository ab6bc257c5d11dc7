#ifndef _SCHED_H
#define _SCHED_H 1
#include <bits/base.h>
#include <bits/null.h>
#include <bits/order.h>
struct sched_param { int sched_priority; };
#define sched_priority sched_priority
typedef struct { unsigned long __bits[128 / sizeof(long)]; } cpu_set_t;

#define SCHED_OTHER 0
#define SCHED_FIFO 1
#define SCHED_RR 2
int sched_setparam(pid_t, const struct sched_param *), sched_getparam(pid_t, struct sched_param *);
int sched_setscheduler(pid_t, int, const struct sched_param *), sched_getscheduler(pid_t), sched_yield(void), sched_get_priority_max(int);
int sched_get_priority_min(int), sched_rr_get_interval(pid_t, struct timespec *);

#ifdef __USE_GNU
#define SCHED_BATCH 3
#define SCHED_ISO 4
#define SCHED_IDLE 5
#define SCHED_DEADLINE 6
#define SCHED_RESET_ON_FORK 1073741824
#define CSIGNAL 255
#define CLONE_VM 256
#define CLONE_FS 512
#define CLONE_FILES 1024
#define CLONE_SIGHAND 2048
#define CLONE_PIDFD 4096
#define CLONE_PTRACE 8192
#define CLONE_VFORK 16384
#define CLONE_PARENT 32768
#define CLONE_THREAD 65536
#define CLONE_NEWNS 131072
#define CLONE_SYSVSEM 262144
#define CLONE_SETTLS 524288
#define CLONE_PARENT_SETTID 1048576
#define CLONE_CHILD_CLEARTID 2097152
#define CLONE_DETACHED 4194304
#define CLONE_UNTRACED 8388608
#define CLONE_CHILD_SETTID 16777216
#define CLONE_NEWCGROUP 33554432
#define CLONE_NEWUTS 67108864
#define CLONE_NEWIPC 134217728
#define CLONE_NEWUSER 268435456
#define CLONE_NEWPID 536870912
#define CLONE_NEWNET 1073741824
#define CLONE_IO 2147483648U
#define CLONE_NEWTIME 128
#define CPU_SETSIZE 1024
int clone(int (*)(void *), void *, int, void *, ...), unshare(int), sched_getcpu(void), getcpu(unsigned *, unsigned *), setns(int, int);
int sched_setaffinity(pid_t, size_t, const cpu_set_t *), sched_getaffinity(pid_t, size_t, cpu_set_t *);
#endif
#endif
