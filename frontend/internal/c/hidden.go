package c

import (
	"bicorn/frontend/cfg"
	"bicorn/frontend/internal/c/syntax"
	"bicorn/logic/term"
)

// hiddenState names the state that a function of the C library changes without a lock, or returns "".
// These are the functions that POSIX does not require to be thread-safe, with those that share their state.
func hiddenState(function string) string {
	switch function {
	case "rand", "srand":
		return "rand"
	case "drand48", "lrand48", "mrand48", "srand48", "seed48", "lcong48":
		return "drand48"
	case "asctime", "ctime", "gmtime", "localtime":
		return "localtime"
	case "getenv", "putenv", "setenv", "unsetenv":
		return "getenv"
	case "hcreate", "hdestroy", "hsearch":
		return "hsearch"
	case "getgrent", "setgrent", "endgrent":
		return "getgrent"
	case "getpwent", "setpwent", "endpwent":
		return "getpwent"
	case "getutxent", "setutxent", "endutxent":
		return "getutxent"
	case "basename", "catgets", "crypt", "dirname", "dlerror", "getdate", "getgrgid", "getgrnam",
		"gethostbyname", "gethostent", "getlogin", "getnetbyaddr", "getnetbyname", "getnetent", "getopt", "getprotobyname",
		"getprotobynumber", "getprotoent", "getpwnam", "getpwuid", "getservbyname", "getservbyport", "getservent", "l64a",
		"localeconv", "mblen", "mbtowc", "nl_langinfo", "ptsname", "setlocale",
		"strerror", "strsignal", "strtok", "system", "tmpnam", "ttyname", "wctomb":
		return function
	}
	return ""
}

// touchLibrary writes the hidden state of a call that is not thread-safe.
func (f *function) touchLibrary(e *syntax.Expr) {
	name := hiddenState(e.Func.Name)
	if !f.Threads || name == "" {
		return
	}
	if f.library[name] == nil {
		f.library[name] = f.NewVar(nil, "the state of "+name, e.Pos)
		f.library[name].Hidden = true
	}
	f.step(&cfg.Edge{Kind: cfg.Assign, Var: f.library[name], Expr: term.Num(0), Pos: e.Pos, Text: e.Brief()})
}
