#ifndef _ALLOCA_H
#define _ALLOCA_H 1
#include <bits/base.h>

void *alloca(size_t);
#endif
