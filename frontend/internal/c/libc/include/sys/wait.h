#ifndef _SYS_WAIT_H
#define _SYS_WAIT_H 1
#include <bits/wait.h>
#include <signal.h>
typedef enum { P_ALL, P_PID, P_PGID } idtype_t;
struct rusage;
#ifdef __USE_MISC
#define WCOREDUMP(status) ((status) & 128)
#endif

#define WNOHANG 1
#define WUNTRACED 2
#define WSTOPPED 2
#define WEXITED 4
#define WCONTINUED 8
#define WNOWAIT 16777216
pid_t wait(int *), waitpid(pid_t, int *, int);
int waitid(idtype_t, id_t, siginfo_t *, int);

#ifdef __USE_MISC
#define WCOREFLAG 128
#define WAIT_ANY (-1)
#define WAIT_MYPGRP 0
pid_t wait3(int *, int, struct rusage *), wait4(pid_t, int *, int, struct rusage *);
#endif
#endif
