/* The functions have models, and the buffers behind a library's macros have none. */
#include_next <stdio.h>
#undef getc
#undef getchar
#undef putc
#undef putchar
#undef feof
#undef ferror
#undef clearerr
#undef fileno
#undef stdin
#undef stdout
#undef stderr
extern FILE *stdin, *stdout, *stderr;
#define stdin stdin
#define stdout stdout
#define stderr stderr
