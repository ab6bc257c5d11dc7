#ifndef _GETOPT_H
#define _GETOPT_H 1
#include <bits/base.h>
extern char *optarg;
extern int optind, opterr, optopt;
struct option { const char *name; int has_arg, *flag, val; };

#define no_argument 0
#define required_argument 1
#define optional_argument 2
int getopt(int, char *const *, const char *), getopt_long(int, char *const *, const char *, const struct option *, int *);
int getopt_long_only(int, char *const *, const char *, const struct option *, int *);
#endif
