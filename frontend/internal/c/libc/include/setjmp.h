#ifndef _SETJMP_H
#define _SETJMP_H 1
#include <bits/base.h>
typedef struct __jmp_buf_tag { long __registers[__BY_MODEL(8, 6)]; int __has_mask; sigset_t __mask; } jmp_buf[1], sigjmp_buf[1];
int sigsetjmp(sigjmp_buf, int);

int setjmp(struct __jmp_buf_tag *), _setjmp(struct __jmp_buf_tag *);
_Noreturn void longjmp(struct __jmp_buf_tag *, int), siglongjmp(struct __jmp_buf_tag *, int);

#if defined __USE_MISC || defined __USE_XOPEN
_Noreturn void _longjmp(struct __jmp_buf_tag *, int);
#endif
#endif
