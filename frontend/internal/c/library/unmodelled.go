package library

import (
	"io/fs"
	"regexp"
	"strings"
	"sync"

	"bicorn/frontend/internal/c/libc"
)

// computing are the headers whose functions compute from their arguments, or change what the models rest on.
const computing = "complex ctype fenv getopt inttypes libgen locale malloc math setjmp stdlib string strings threads uchar wchar wctype"

// These tell of the world outside, although one of those headers declares them.
const outward = `rand srand rand_r random srandom arc4random arc4random_buf srand48 system mkstemp mkstemps mkostemp
	getloadavg posix_openpt grantpt unlockpt setlocale`

// These do more than a function without a body may, although another header declares them.
const inward = `ungetc vscanf vfscanf vsscanf asprintf vasprintf dprintf vdprintf fmemopen open_memstream freopen fgets_unlocked
	fread_unlocked getcwd readlink readv gethostname getlogin ttyname tmpnam getopt swab sbrk brk mmap munmap mremap
	asctime asctime_r ctime ctime_r gmtime gmtime_r localtime localtime_r mktime timegm difftime strftime strptime
	pause readdir sigsetjmp sigaction sigemptyset sigfillset sigaddset sigdelset sigismember`

// declaredIn returns the functions of some built-in headers.
func declaredIn(headers string) map[string]bool {
	names, declared := map[string]bool{}, regexp.MustCompile(`\w+\(`)
	for header := range strings.FieldsSeq(headers) {
		text, _ := fs.ReadFile(libc.Headers(), header+".h") // a header that is missing declares nothing
		for _, name := range declared.FindAllString(string(text), -1) {
			names[strings.TrimSuffix(name, "(")] = true
		}
	}
	return names
}

var stdio = sync.OnceValue(func() map[string]bool { return declaredIn("stdio") })

// TakesStream reports whether a FILE that a function is given must be open. Only fflush takes null too.
func TakesStream(name string) bool { return stdio()[name] && !strings.HasPrefix(name, "fflush") }

var definite = sync.OnceValue(func() map[string]bool {
	names := declaredIn(computing)
	for name := range strings.FieldsSeq(inward) {
		names[name] = true
	}
	for name := range strings.FieldsSeq(outward) {
		delete(names, name)
	}
	return names
})

var open = regexp.MustCompile(`cmp$|coll$|^is[a-z]+$|^__ctype_b_loc$|^strto[df]$|^atof$|^fm(in|ax)[fl]?$|^qsort$|^bsearch$`)

// IsOpen reports whether the model of a function takes one of several results that the standard allows, as any negative number for strcmp.
func IsOpen(name string) bool { return open.MatchString(name) }

// IsDefinite reports whether the C library says so much of a function that it must not be taken for any function without a body.
// That would show runs that no library makes, as with any value for sin(0), or hide some, as with getopt and optind.
func IsDefinite(name string) bool {
	return definite()[name] || definite()[strings.TrimPrefix(strings.TrimPrefix(name, "__isoc99_"), "__isoc23_")]
}
