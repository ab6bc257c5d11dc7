#ifndef _CTYPE_H
#define _CTYPE_H 1
#include <bits/base.h>
#include <bits/order.h>

int isalnum(int), isalpha(int), iscntrl(int), isdigit(int), islower(int), isgraph(int), isprint(int), ispunct(int), isspace(int);
int isupper(int), isxdigit(int), tolower(int), toupper(int), isblank(int), isalnum_l(int, locale_t), isalpha_l(int, locale_t);
int iscntrl_l(int, locale_t), isdigit_l(int, locale_t), islower_l(int, locale_t), isgraph_l(int, locale_t), isprint_l(int, locale_t);
int ispunct_l(int, locale_t), isspace_l(int, locale_t), isupper_l(int, locale_t), isxdigit_l(int, locale_t), isblank_l(int, locale_t);
int tolower_l(int, locale_t), toupper_l(int, locale_t);

#if defined __USE_MISC || defined __USE_XOPEN
int isascii(int), toascii(int);
#endif

#ifdef __USE_GNU
int isctype(int, int);
#endif
#endif
