#ifndef _BICORN_STDNORETURN_H
#define _BICORN_STDNORETURN_H
#define noreturn _Noreturn
#endif
