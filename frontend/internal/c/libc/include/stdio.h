#ifndef _STDIO_H
#define _STDIO_H 1
#include <bits/base.h>
#include <bits/null.h>
typedef __builtin_va_list va_list;
struct _IO_FILE { long __state[__BY_MODEL(27, 37)]; };
typedef struct { off_t __pos; __mbstate_t __state; } fpos_t;
extern FILE *stdin, *stdout, *stderr;
#define stdin stdin
#define stdout stdout
#define stderr stderr

#define _IOFBF 0
#define _IOLBF 1
#define _IONBF 2
#define BUFSIZ 8192
#define EOF (-1)
#define SEEK_SET 0
#define SEEK_CUR 1
#define SEEK_END 2
#define L_tmpnam 20
#define TMP_MAX 238328
#define FILENAME_MAX 4096
#define L_ctermid 9
#define FOPEN_MAX 16
int remove(const char *), rename(const char *, const char *), renameat(int, const char *, int, const char *), fclose(FILE *), fflush(FILE *);
int setvbuf(FILE *, char *, int, size_t), fprintf(FILE *, const char *, ...), printf(const char *, ...), sprintf(char *, const char *, ...);
int vfprintf(FILE *, const char *, __gnuc_va_list), vprintf(const char *, __gnuc_va_list), vsprintf(char *, const char *, __gnuc_va_list);
int snprintf(char *, size_t, const char *, ...), vsnprintf(char *, size_t, const char *, __gnuc_va_list);
int vdprintf(int, const char *, __gnuc_va_list), dprintf(int, const char *, ...), fscanf(FILE *, const char *, ...);
int scanf(const char *, ...), sscanf(const char *, const char *, ...), vfscanf(FILE *, const char *, __gnuc_va_list);
int vscanf(const char *, __gnuc_va_list), vsscanf(const char *, const char *, __gnuc_va_list), fgetc(FILE *), getc(FILE *), getchar(void);
int getc_unlocked(FILE *), getchar_unlocked(void), fputc(int, FILE *), putc(int, FILE *), putchar(int), putc_unlocked(int, FILE *);
int putchar_unlocked(int), fputs(const char *, FILE *), puts(const char *), ungetc(int, FILE *), fseek(FILE *, long, int);
int fseeko(FILE *, off_t, int), fgetpos(FILE *, fpos_t *), fsetpos(FILE *, const fpos_t *), feof(FILE *), ferror(FILE *), fileno(FILE *);
int pclose(FILE *), ftrylockfile(FILE *);
FILE *tmpfile(void), *fopen(const char *, const char *), *freopen(const char *, const char *, FILE *), *fdopen(int, const char *);
FILE *fmemopen(void *, size_t, const char *), *open_memstream(char **, size_t *), *popen(const char *, const char *);
char *tmpnam(char *), *fgets(char *, int, FILE *), *ctermid(char *);
void setbuf(FILE *, char *), rewind(FILE *), clearerr(FILE *), perror(const char *), flockfile(FILE *), funlockfile(FILE *);
ssize_t getdelim(char **, size_t *, int, FILE *), getline(char **, size_t *, FILE *);
size_t fread(void *, size_t, size_t, FILE *), fwrite(const void *, size_t, size_t, FILE *);
long ftell(FILE *);
off_t ftello(FILE *);

#if defined __USE_MISC || defined __USE_XOPEN
#define P_tmpdir "/tmp"
char *tempnam(const char *, const char *);
#endif

#ifdef __USE_MISC
char *tmpnam_r(char *);
int fflush_unlocked(FILE *), fgetc_unlocked(FILE *), fputc_unlocked(int, FILE *), getw(FILE *), putw(int, FILE *), feof_unlocked(FILE *);
int ferror_unlocked(FILE *), fileno_unlocked(FILE *);
void setbuffer(FILE *, char *, size_t), setlinebuf(FILE *), clearerr_unlocked(FILE *);
size_t fread_unlocked(void *, size_t, size_t, FILE *), fwrite_unlocked(const void *, size_t, size_t, FILE *);
#endif

#ifdef __USE_GNU
#define SEEK_DATA 3
#define SEEK_HOLE 4
#define L_cuserid 9
#define RENAME_NOREPLACE 1
#define RENAME_EXCHANGE 2
#define RENAME_WHITEOUT 4
int renameat2(int, const char *, int, const char *, unsigned), fcloseall(void), vasprintf(char **, const char *, __gnuc_va_list);
int asprintf(char **, const char *, ...), fputs_unlocked(const char *, FILE *), fseeko64(FILE *, off64_t, int);
FILE *tmpfile64(void), *fopen64(const char *, const char *), *freopen64(const char *, const char *, FILE *);
char *fgets_unlocked(char *, int, FILE *), *cuserid(char *);
off64_t ftello64(FILE *);
#endif
#endif
