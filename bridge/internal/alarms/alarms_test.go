package alarms_test

import (
	"fmt"
	"strings"
	"testing"

	"bicorn/bridge/internal/alarms"
	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/internal/source"
)

const program = `int input(void), sum(int); int a[4], b[4];
int main(void) {
  int i = input(), j = input(), *p = a + i, *q = b + j;
  a[i] = b[j + 1];
  if (*p)
    q[i] = 0;
  i += j * 2;
  j++;
  return i / j +
    j / (i - 1) + sum(i);
}
struct s { int x, y; } all[4];
int sum(int i) { struct s *p = all; int own[2]; own[0] = 0;
  return p[i].x + p[i].y++ + own[i] + own[1 - i];
}`

func graphs(t testing.TB) []*cfg.Program {
	t.Helper()
	p, err := frontend.Parse(&frontend.File{Name: "p.c", Text: program}, frontend.Options{Property: "no-ub"})
	if err != nil {
		t.Fatal(err)
	}
	return []*cfg.Program{p}
}

func evaLog(alarm string) string {
	return "[eva:alarm] p.c:" + alarm + "\n[eva] done for function main\n"
}

func sarifLog(rule, message string, line int) string {
	return fmt.Sprintf(`{"version": "2.1.0", "runs": [{"results": [{"ruleId": %q, "message": {"text": %q},
 "locations": [{"physicalLocation": {"artifactLocation": {"uri": "p.c"}, "region": {"startLine": %d}}}]}]}]}`, rule, message, line)
}

var meant = map[string]string{
	evaLog("4: Warning: accessing out of bounds index. assert i < 4;"):                                  "index a[i];",
	evaLog("4: Warning: \n  accessing out of bounds index. assert 0 ≤ (int)(j + 1);"):                   "index b[j + 1];",
	evaLog("4: Warning: accessing out of bounds index. assert tmp < 4;"):                                "index a[i];index b[j + 1];",
	evaLog(`5: Warning: out of bounds read. assert \valid_read(tmp);`):                                  "access *p;",
	evaLog(`6: Warning: out of bounds write. assert \valid(q + i);`):                                    "access q[i];",
	evaLog("7: Warning: signed overflow. assert i + (int)(j * 2) ≤ 2147483647;"):                        "overflow i += j * 2;",
	evaLog("7: Warning: signed overflow. assert -2147483648 <= j * 2;"):                                 "overflow j * 2;",
	evaLog("8: Warning: signed overflow. assert j + 1 ≤ 2147483647;"):                                   "overflow j++;",
	evaLog("9: Warning: division by zero. assert j ≢ 0;"):                                               "division i / j;",
	evaLog("9: Warning: division by zero. assert (int)(i - 1) ≢ 0;"):                                    "division j / (i - 1);",
	evaLog("7: Warning: unsigned overflow. assert j * 2 ≤ 4294967295;"):                                 "",
	evaLog(`14: Warning: out of bounds read. assert \valid_read(&(p + i)->x);`):                         "access p[i].x;",
	evaLog(`14: Warning: signed overflow. assert (p + i)->y + 1 ≤ 2147483647;`):                         "overflow p[i].y++;",
	evaLog(`14: Warning: accessing uninitialized left-value. assert \initialized(&own[(int)(1 - i)]);`): "uninitialised own[1 - i];",
	sarifLog("core.NullDereference", "", 5):                                                             "access *p;",
	sarifLog("-Wanalyzer-deref-before-check", "check for NULL after dereferencing it", 5):               "",
	sarifLog("style", "this is no null dereference", 5):                                                 "",
}

func TestAlarmsMeanTheirChecks(t *testing.T) {
	for text, want := range meant {
		r, err := alarms.Read(&source.File{Text: text})
		if err != nil {
			t.Fatal(err)
		}
		fitted, _, err := r.Fit(graphs(t))
		if err != nil || len(fitted) != 1 {
			t.Fatalf("%s: %d alarms, and the error %v", text, len(fitted), err)
		}
		got := ""
		for _, c := range fitted[0].Checks {
			got += fmt.Sprintf("%s %s;", c.Kind, c.Text)
		}
		if got != want {
			t.Errorf("%s means %q, want %q", text, got, want)
		}
	}
}

func TestATableIsReadAsASpreadsheetSavesIt(t *testing.T) {
	for _, text := range []string{
		"directory\tfile\tline\tfunction\tproperty kind\tstatus\tproperty\n.\tp.c\t4\tmain\tuser assertion\tUnknown\tf(i, \"a\")\n",
		"directory,file,line,function,property kind,status,property\n,,,,,,\n.,p.c,4,main,user assertion,Unknown,\"f(i, \"\"a\"\")\"",
		"Property Kind;Line;File;Directory;Status;Property;Note\nuser assertion;4;p.c;.;Unknown;\"f(i, \"\"a\"\")\";later\n",
	} {
		r, err := alarms.Read(&source.File{Text: text})
		if err != nil || r == nil || len(r.Alarms) != 1 {
			t.Fatalf("%q gives %+v, %v", text, r, err)
		}
		if a := r.Alarms[0]; a.File != "p.c" || a.Start.Line != 4 || a.Message != `user assertion: f(i, "a")` {
			t.Errorf("%q gives %+v", text, a)
		}
	}
	if _, err := alarms.Read(&source.File{Text: "directory,file,property kind\n"}); err == nil || !strings.Contains(err.Error(), `the column "line"`) {
		t.Errorf("a table without lines gives %v", err)
	}
	blank := "directory,file,line,function,property kind,status,property\n.,p.c,4,main,user assertion,,i > 0\n"
	if _, err := alarms.Read(&source.File{Text: blank}); err == nil || !strings.Contains(err.Error(), "no status") {
		t.Errorf("a row without a status gives %v", err)
	}
}

func FuzzAlarms(f *testing.F) {
	for text := range meant {
		f.Add(text)
	}
	f.Add("directory\tfile\tline\tfunction\tproperty kind\tstatus\tproperty\n.\tp.c\t4\tmain\tindex_bound\tUnknown\ti < 4\n")
	all := graphs(f)
	f.Fuzz(func(t *testing.T, text string) {
		r, err := alarms.Read(&source.File{Text: text})
		if r == nil || err != nil {
			return
		}
		if fitted, _, err := r.Fit(all); err == nil && len(fitted) != len(r.Alarms) {
			t.Errorf("of %d alarms %d are left", len(r.Alarms), len(fitted))
		}
	})
}
