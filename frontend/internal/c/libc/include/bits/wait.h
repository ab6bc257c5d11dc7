#ifndef _BICORN_BITS_WAIT_H
#define _BICORN_BITS_WAIT_H 1
#define WEXITSTATUS(status) ((status) >> 8 & 255)
#define WSTOPSIG(status) WEXITSTATUS(status)
#define WTERMSIG(status) ((status) & 127)
#define WIFEXITED(status) (WTERMSIG(status) == 0)
#define WIFSIGNALED(status) ((signed char)(WTERMSIG(status) + 1) > 1)
#define WIFSTOPPED(status) (((status) & 255) == 127)
#define WIFCONTINUED(status) ((status) == 65535)
#endif
