#ifndef _SYS_TYPES_H
#define _SYS_TYPES_H 1
#include <bits/order.h>
#include <bits/threads.h>
#define __BIT_TYPES_DEFINED__ 1
#ifdef __USE_MISC
#include <endian.h>
#include <sys/select.h>
#endif
#endif
