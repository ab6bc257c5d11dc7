package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"bicorn/internal/child"
	"bicorn/internal/testenv"
)

const twoProofsAndABug = `fun main() {
  n = __voblint_nondet_int();
  i = 0; sum = 0;
  while (i < n) { i = i + 1; sum = sum + 3; }
  __voblint_check(sum == 3 * i);
  __voblint_check(i >= 0);
  __voblint_check(sum != 6);
}`

// hard keeps the solvers busy.
const hard = "fun main() { __voblint_check(x*x*x + y*y*y + z*z*z != 33); }"

func TestEditorGetsNativeVerdictsAndThenTheOthers(t *testing.T) {
	e := startEditor(t).initialize(object{"textDocument": object{"hover": object{"contentFormat": []string{"markdown"}}}}, nil)
	e.edit("p.vimp", strings.ReplaceAll(twoProofsAndABug, "\n", "\r\n"))
	e.expect(e.published(), "4:2-31 warning UNKNOWN: sum == 3 * i; the Horn engines are still at work", "5:2-25 hint PROVED: i >= 0 [native analysis]")
	e.expect(e.await("hint PROVED: sum == 3 * i"), "6:2-27 error VIOLATED: sum != 6", "p.vimp:1 n := __voblint_nondet_int()  (n = 2)")
	whole := object{"start": object{"line": 0, "character": 0}, "end": object{"line": 9, "character": 0}}
	e.expect(e.call("textDocument/inlayHint", object{"textDocument": e.document("p.vimp"), "range": whole}), `{"line":3,"character":45}`, "invariant: i >= 0", "3 * i")
	e.awaitHover("p.vimp", 5, 18, "```text\nBefore this statement, by interval: i=[0,", "⊢ i >= 0", "valid")
	e.awaitHover("p.vimp", 2, 2, "After it is set, by interval: i=[0,0]", "facts in main")
	e.notify("textDocument/didClose", object{"textDocument": e.document("p.vimp")})
	if got := e.published(); got != "p.vimp v1" {
		t.Errorf("a closed buffer keeps %s", got)
	}
}

func TestEditorColumns(t *testing.T) {
	for offer, column := range map[string]int{"utf-8": 29, "utf-16": 25, "utf-32": 24, "ebcdic": 25} {
		e := startEditor(t).initialize(object{"general": object{"positionEncodings": []string{offer}}}, nil)
		e.edit("p.vimp", "\uFEFFfun main() {x=1;/*🦄*/y=;}")
		e.expect(e.published(), fmt.Sprintf("0:%d-", column))
		e.edit("p.vimp", "\uFEFFfun main() {x=1;/*🦄*/y=x;}")
		e.awaitHover("p.vimp", 0, column, "x=[1,1]")
	}
}

func TestEditorSettings(t *testing.T) {
	e := startEditor(t).initialize(object{}, object{"property": []string{"no-ub"}, "include-dir": "include"})
	e.edit("p.c", "#include \"size.h\"\nint a[4];\nint main(void) {\n  a[0] = 1;\n  return a[SIZE];\n}\n")
	e.await("include file not found")
	e.save("include/size.h", "#define SIZE 4\nint f( {\n")
	e.notify("textDocument/didSave", object{"textDocument": e.document("p.c")})
	e.await("size.h:1 unexpected")
	e.edit("include/size.h", "#define SIZE 4\n")
	e.await("error VIOLATED: index out of bounds")
	e.edit("q.vimp", "fun main() { __voblint_check(1 < 2); }")
	e.await("PROVED: 1 < 2")
	for name, complaint := range map[string]string{"z3": `there is no setting "z3"`, "property": "--property must be", "timeout": "invalid argument"} {
		e.notify("workspace/didChangeConfiguration", object{"settings": object{"bicorn": object{name: "wrong"}}})
		e.await(complaint)
	}
}

func TestEditorFollowsTheBuild(t *testing.T) {
	e := startEditor(t).initialize(object{}, nil)
	const library = "#include <assert.h>\n#include \"size.h\"\nvoid put(int i) {\n  assert(SIZE == 4 * SCALE);\n  assert(i < SIZE);\n}\n"
	e.save("lib.c", library)
	e.save("main.c", "int main(void) {}")
	e.save("include/size.h", "#define SIZE 8\n")
	e.edit("include/size.h", "#define SIZE 8\n")
	if got := e.published(); got != "size.h v1" {
		t.Errorf("a header has %s", got)
	}
	e.edit("lib.c", library)
	e.await("include file not found")
	e.save("build/compile_commands.json", fmt.Sprintf(`[{"directory": %q, "file": "lib.c", "command": "cc -Iinclude -DSCALE=2 -c lib.c"},
		{"directory": %[1]q, "file": "main.c", "command": "cc -c main.c"}]`, e.dir))
	e.notify("workspace/didChangeWatchedFiles", object{"changes": []object{}})
	e.expect(e.await("VIOLATED: i < 8"), "PROVED: 8 == 4 * 2") // without a main, put is the entry
	e.edit("lib.c", strings.Replace(library, "SIZE);", "SIZE); // bicorn-waive assertion: callers see to it", 1))
	e.await("hint waived (callers see to it): VIOLATED")

	e.notify("workspace/didChangeConfiguration", object{"settings": object{"project": "build"}})
	e.edit("lib.c", library)
	e.edit("main.c", "void put(int);\nint main(void) {\n  put(1);\n  put(9);\n}\n")
	e.expect(e.await("3:2-8 error lib.c:5:3: VIOLATED: i < 8"), "lib.c:4 the check is written here", "main.c:3 put(9)")
}

func TestHoverTellsTheVariablesOfOneNameApart(t *testing.T) {
	e := startEditor(t).initialize(object{}, nil)
	e.edit("p.c", "void assert(int); int main(int n) {\n  int a[9], i = n > 0 && n < 9 ? n : 8;\n  for (int i = 0; i < 4; i++) a[i] = 0;\n  assert(i > 0);\n}\n")
	e.awaitHover("p.c", 2, 18, "Before this statement, by interval: i=[0,4]")
	e.awaitHover("p.c", 2, 32, "Before this statement, by interval: i=[0,3]", "loop invariant [")
	e.awaitHover("p.c", 3, 9, "Before this statement, by interval: i=[1,8]")
}

// solvers waits until the server has started some, and returns them.
func (e *editor) solvers() (pids []int) {
	if _, err := filepath.EvalSymlinks("/proc/self"); err != nil {
		e.Skip("skipped: there is no /proc to find processes in")
	}
	for ; len(pids) < 2; time.Sleep(10 * time.Millisecond) { // one is the guard that kills the others
		pids = child.Descendants(e.cmd.Process.Pid)
	}
	return pids
}

func TestEditCancelsTheRun(t *testing.T) {
	e := startEditor(t).initialize(object{}, nil)
	e.edit("p.vimp", hard)
	e.solvers()
	e.edit("p.vimp", twoProofsAndABug)
	e.call("nothing", nil) // by its answer the edit is taken
	for shown := ""; !strings.Contains(shown, "VIOLATED"); {
		if shown = e.published(); !strings.HasPrefix(shown, "p.vimp v2") || strings.Contains(shown, "33") {
			t.Fatalf("this is stale: %s", shown)
		}
	}
}

func TestServerLeavesNoProcess(t *testing.T) {
	for code, leave := range []func(*editor){
		func(e *editor) { e.call("shutdown", nil); e.notify("exit", nil) },
		func(e *editor) { e.must(e.in.Close()) },
	} {
		e := startEditor(t).initialize(object{}, nil)
		e.edit("p.vimp", hard)
		pids := e.solvers()
		leave(e)
		if _ = e.cmd.Wait(); e.cmd.ProcessState.ExitCode() != code {
			t.Errorf("the server ends with %s, want %d", e.cmd.ProcessState, code)
		}
		for _, pid := range pids {
			if syscall.Kill(pid, 0) == nil {
				t.Errorf("process %d is left", pid)
			}
		}
	}
}

func TestServerOutlivesBadMessages(t *testing.T) {
	e := startEditor(t)
	e.expect(e.call("shutdown", nil), "must be initialize")
	e.initialize(object{}, nil)
	for _, bad := range []string{frame("{"), frame("[1"), frame("7"), frame(`{"jsonrpc":"2.0"}`), "Content-Length: many\r\n\r\n{\"a\":\n1}", "hello\r\n"} {
		e.write(bad)
		e.expect(e.response(), "error: ")
		e.expect(e.call("textDocument/rename", object{}), "there is no method")
	}
	e.expect(e.call("textDocument/hover", object{"position": "here"}), "error: ")
	e.notify("textDocument/didChange", object{"textDocument": e.document("absent.c")})
	e.notify("textDocument/didOpen", []int{1})
	e.edit("p.vimp", twoProofsAndABug)
	e.await("VIOLATED")
	if got := e.hover("p.vimp", 900, 900); got != "" {
		t.Errorf("past the end, a hover says %s", got)
	}
}

func TestServerOutlivesItsSolver(t *testing.T) {
	path := filepath.Join(t.TempDir(), "z3")
	e := startEditor(t, "--z3", path).initialize(object{}, nil)
	e.edit("p.vimp", twoProofsAndABug)
	e.expect(e.await("only the native analysis has run"), "PROVED: i >= 0")
	e.must(os.WriteFile(path, []byte("#!/bin/sh\nkill -9 $$\n"), 0o777))
	e.edit("p.vimp", twoProofsAndABug)
	for shown := e.await("v2\n"); strings.Contains(shown, "still at work"); {
		shown = e.published()
	}
	e.must(os.Remove(path))
	e.must(os.Symlink(testenv.Z3(t).Path, path))
	e.edit("p.vimp", twoProofsAndABug)
	e.await("PROVED: sum == 3 * i")
}

// BenchmarkFirstVerdicts measures the time from an edit of 2,000 lines to their native verdicts.
func BenchmarkFirstVerdicts(b *testing.B) {
	const (
		inVIMP = "fun f%d(n) {\n i = 0;\n s = 0;\n while (i < n) {\n  i = i + 1;\n  s = s + 2;\n }\n __voblint_check(s >= 0);\n}\n"
		inC    = "void f%d(int n) {\n int a[8];\n int i;\n for (i = 0; i < 8; i++) {\n  a[i] = n;\n  n = n / 2;\n }\n assert(i == 8);\n}\n"
	)
	each := func(format string) (text string) {
		for i := range 200 {
			text += fmt.Sprintf(format, i)
		}
		return text
	}
	for name, text := range map[string]string{
		"program.vimp": each(inVIMP) + "fun main() {\n" + each(" f%d(%[1]d);\n") + "}\n",
		"program.c":    "#include <assert.h>\n" + each(inC) + "int main(void) {\n" + each(" f%d(%[1]d);\n") + "}\n",
		"library.c":    "#include <assert.h>\n" + each(inC+"\n"),
	} {
		b.Run(name, func(b *testing.B) {
			e := startEditor(quiet{b}).initialize(object{}, object{"property": "assertions,no-ub"})
			for b.Loop() {
				e.edit(name, text)
				e.expect(e.await(fmt.Sprintf("v%d\n", e.versions[name])), "[native analysis]")
			}
		})
	}
}

// quiet keeps the log out of a benchmark's output.
type quiet struct{ testing.TB }

func (quiet) Logf(string, ...any) {}
