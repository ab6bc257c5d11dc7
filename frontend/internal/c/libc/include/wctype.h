#ifndef _WCTYPE_H
#define _WCTYPE_H 1
#include <bits/base.h>
#include <bits/order.h>
typedef __WINT_TYPE__ wint_t;
typedef unsigned long wctype_t;
typedef const int *wctrans_t;

#define WEOF 4294967295U
int iswalnum(wint_t), iswalpha(wint_t), iswcntrl(wint_t), iswdigit(wint_t), iswgraph(wint_t), iswlower(wint_t), iswprint(wint_t);
int iswpunct(wint_t), iswspace(wint_t), iswupper(wint_t), iswxdigit(wint_t), iswblank(wint_t), iswctype(wint_t, wctype_t);
int iswalnum_l(wint_t, locale_t), iswalpha_l(wint_t, locale_t), iswcntrl_l(wint_t, locale_t), iswdigit_l(wint_t, locale_t);
int iswgraph_l(wint_t, locale_t), iswlower_l(wint_t, locale_t), iswprint_l(wint_t, locale_t), iswpunct_l(wint_t, locale_t);
int iswspace_l(wint_t, locale_t), iswupper_l(wint_t, locale_t), iswxdigit_l(wint_t, locale_t), iswblank_l(wint_t, locale_t);
int iswctype_l(wint_t, wctype_t, locale_t);
wctype_t wctype(const char *), wctype_l(const char *, locale_t);
wint_t towlower(wint_t), towupper(wint_t), towctrans(wint_t, wctrans_t), towlower_l(wint_t, locale_t), towupper_l(wint_t, locale_t);
wint_t towctrans_l(wint_t, wctrans_t, locale_t);
wctrans_t wctrans(const char *), wctrans_l(const char *, locale_t);
#endif
