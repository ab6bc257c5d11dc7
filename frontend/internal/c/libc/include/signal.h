#ifndef _SIGNAL_H
#define _SIGNAL_H 1
#include <bits/order.h>
#include <bits/threads.h>
typedef int sig_atomic_t;
typedef void (*__sighandler_t)(int), (*sighandler_t)(int), (*sig_t)(int);
union sigval { int sival_int; void *sival_ptr; };
typedef struct {
  int si_signo, si_errno, si_code;
  union {
    int __size[__BY_MODEL(28, 29)];
    struct { pid_t si_pid; uid_t si_uid; union { union sigval si_value; int si_status; }; };
    struct { long si_band; int si_fd; };
    void *si_addr;
  };
} siginfo_t;
struct sigaction {
  union { void (*sa_handler)(int), (*sa_sigaction)(int, siginfo_t *, void *); };
  sigset_t sa_mask;
  int sa_flags;
  void (*sa_restorer)(void);
};
struct sigevent {
  union sigval sigev_value;
  int sigev_signo, sigev_notify;
  union { int __size[__BY_MODEL(12, 13)]; struct { void (*sigev_notify_function)(union sigval); pthread_attr_t *sigev_notify_attributes; }; };
};
typedef struct { void *ss_sp; int ss_flags; size_t ss_size; } stack_t;
#define sa_handler sa_handler
#define sa_sigaction sa_sigaction
#define si_pid si_pid
#define si_uid si_uid
#define si_status si_status
#define si_value si_value
#define si_int si_value.sival_int
#define si_ptr si_value.sival_ptr
#define si_addr si_addr
#define si_band si_band
#define si_fd si_fd
#define SIG_ERR ((__sighandler_t)-1)
#define SIG_DFL ((__sighandler_t)0)
#define SIG_IGN ((__sighandler_t)1)
#ifdef __USE_XOPEN
#define SIG_HOLD ((__sighandler_t)2)
#endif
int __libc_current_sigrtmin(void), __libc_current_sigrtmax(void);
#define SIGRTMIN (__libc_current_sigrtmin())
#define SIGRTMAX (__libc_current_sigrtmax())

#define SIGINT 2
#define SIGILL 4
#define SIGABRT 6
#define SIGFPE 8
#define SIGSEGV 11
#define SIGTERM 15
#define SIGHUP 1
#define SIGQUIT 3
#define SIGTRAP 5
#define SIGKILL 9
#define SIGPIPE 13
#define SIGALRM 14
#define SIGIO 29
#define SIGIOT 6
#define SIGCLD 17
#define SIGSTKFLT 16
#define SIGPWR 30
#define SIGBUS 7
#define SIGSYS 31
#define SIGURG 23
#define SIGSTOP 19
#define SIGTSTP 20
#define SIGCONT 18
#define SIGCHLD 17
#define SIGTTIN 21
#define SIGTTOU 22
#define SIGPOLL 29
#define SIGXFSZ 25
#define SIGXCPU 24
#define SIGVTALRM 26
#define SIGPROF 27
#define SIGUSR1 10
#define SIGUSR2 12
#define SIGWINCH 28
#define _NSIG 65
#define SI_ASYNCNL (-60)
#define SI_DETHREAD (-7)
#define SI_TKILL (-6)
#define SI_SIGIO (-5)
#define SI_ASYNCIO (-4)
#define SI_MESGQ (-3)
#define SI_TIMER (-2)
#define SI_QUEUE (-1)
#define SI_USER 0
#define SI_KERNEL 128
#define ILL_ILLOPC 1
#define ILL_ILLOPN 2
#define ILL_ILLADR 3
#define ILL_ILLTRP 4
#define ILL_PRVOPC 5
#define ILL_PRVREG 6
#define ILL_COPROC 7
#define ILL_BADSTK 8
#define ILL_BADIADDR 9
#define FPE_INTDIV 1
#define FPE_INTOVF 2
#define FPE_FLTDIV 3
#define FPE_FLTOVF 4
#define FPE_FLTUND 5
#define FPE_FLTRES 6
#define FPE_FLTINV 7
#define FPE_FLTSUB 8
#define FPE_FLTUNK 14
#define FPE_CONDTRAP 15
#define SEGV_MAPERR 1
#define SEGV_ACCERR 2
#define SEGV_BNDERR 3
#define SEGV_PKUERR 4
#define SEGV_ACCADI 5
#define SEGV_ADIDERR 6
#define SEGV_ADIPERR 7
#define SEGV_MTEAERR 8
#define SEGV_MTESERR 9
#define BUS_ADRALN 1
#define BUS_ADRERR 2
#define BUS_OBJERR 3
#define BUS_MCEERR_AR 4
#define BUS_MCEERR_AO 5
#define CLD_EXITED 1
#define CLD_KILLED 2
#define CLD_DUMPED 3
#define CLD_TRAPPED 4
#define CLD_STOPPED 5
#define CLD_CONTINUED 6
#define POLL_IN 1
#define POLL_OUT 2
#define POLL_MSG 3
#define POLL_ERR 4
#define POLL_PRI 5
#define POLL_HUP 6
#define SIGEV_SIGNAL 0
#define SIGEV_NONE 1
#define SIGEV_THREAD 2
#define SIGEV_THREAD_ID 4
#define SA_NOCLDSTOP 1
#define SA_NOCLDWAIT 2
#define SA_SIGINFO 4
#define SA_RESTART 268435456
#define SA_NODEFER 1073741824
#define SA_RESETHAND 2147483648U
#define SIG_BLOCK 0
#define SIG_UNBLOCK 1
#define SIG_SETMASK 2
__sighandler_t signal(int, __sighandler_t);
int kill(pid_t, int), raise(int), sigemptyset(sigset_t *), sigfillset(sigset_t *), sigaddset(sigset_t *, int), sigdelset(sigset_t *, int);
int sigismember(const sigset_t *, int), sigprocmask(int, const sigset_t *, sigset_t *), sigsuspend(const sigset_t *);
int sigaction(int, const struct sigaction *, struct sigaction *), sigpending(sigset_t *), sigwait(const sigset_t *, int *);
int sigwaitinfo(const sigset_t *, siginfo_t *), sigtimedwait(const sigset_t *, siginfo_t *, const struct timespec *);
int sigqueue(pid_t, int, const union sigval ), pthread_sigmask(int, const sigset_t *, sigset_t *), pthread_kill(pthread_t, int);
void psignal(int, const char *), psiginfo(const siginfo_t *, const char *);

#if defined __USE_MISC || defined __USE_XOPEN
#define SA_ONSTACK 134217728
#define MINSIGSTKSZ 2048
#define SIGSTKSZ 8192
#define SS_ONSTACK 1
#define SS_DISABLE 2
int killpg(pid_t, int), siginterrupt(int, int), sigaltstack(const stack_t *, stack_t *);
#endif

#ifdef __USE_MISC
#define NSIG 65
#define SA_INTERRUPT 536870912
#define SA_NOMASK 1073741824
#define SA_ONESHOT 2147483648U
#define SA_STACK 134217728
#define FP_XSTATE_MAGIC1 1179670611U
#define FP_XSTATE_MAGIC2 1179670597U
#define FP_XSTATE_MAGIC2_SIZE __BY_MODEL(4UL, 4U)
#define NGREG __BY_MODEL(23, 19)
__sighandler_t ssignal(int, __sighandler_t);
int gsignal(int), sigblock(int), sigsetmask(int), siggetmask(void);
#endif

#ifdef __USE_XOPEN
#define TRAP_BRKPT 1
#define TRAP_TRACE 2
#define TRAP_BRANCH 3
#define TRAP_HWBKPT 4
#define TRAP_UNK 5
int sigpause(int), sighold(int), sigrelse(int), sigignore(int);
__sighandler_t sigset(int, __sighandler_t);
#endif

#ifdef __USE_GNU
#define CLOSE_RANGE_UNSHARE 2U
#define CLOSE_RANGE_CLOEXEC 4U
__sighandler_t sysv_signal(int, __sighandler_t);
int sigisemptyset(const sigset_t *), sigandset(sigset_t *, const sigset_t *, const sigset_t *);
int sigorset(sigset_t *, const sigset_t *, const sigset_t *), pthread_sigqueue(pthread_t, int, const union sigval );
int tgkill(pid_t, pid_t, int);
#endif
#endif
