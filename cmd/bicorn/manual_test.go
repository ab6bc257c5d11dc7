package main

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"bicorn/internal/testenv"
)

var (
	fenced   = regexp.MustCompile("(?ms)^```(\\w*) ?(\\S*)\n(.*?)^```$")
	fileName = regexp.MustCompile(`^(?://|;|#) (\S+\.\w+)\n`)
	command  = regexp.MustCompile(`(?m)^\s*(?:\$ )?(?:bin/)?(bicorn [a-z][^#;&|>\n]*)`)
	engine   = regexp.MustCompile(` (\[[\w ,-]+\]| \([\w ,-]+\))$`)
	link     = regexp.MustCompile(`\]\(([^)#:]*)#?([^):]*)\)`)
	heading  = regexp.MustCompile(`(?m)^#+ (.*)$`)
)

// eachPage runs a subtest for the README and for each page under docs.
func eachPage(t *testing.T, test func(t *testing.T, path, text string)) {
	root := testenv.Root(t)
	for _, pattern := range []string{"README.md", "docs/*.md", "docs/*/*.md"} {
		names, _ := fs.Glob(os.DirFS(root), pattern)
		for _, name := range names {
			t.Run(filepath.Base(name), func(t *testing.T) {
				path := filepath.Join(root, name)
				test(t, path, readPage(t, path))
			})
		}
	}
}

func readPage(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// docs/internals/testing.md says how to write an example.
func TestManualExamples(t *testing.T) {
	eachPage(t, func(t *testing.T, _, page string) {
		t.Parallel()
		s := &shell{T: t, dir: t.TempDir()}
		for _, block := range fenced.FindAllStringSubmatch(page, -1) {
			language, name, text := block[1], block[2], block[3]
			if comment := fileName.FindStringSubmatch(text); comment != nil {
				name = comment[1]
			}
			switch {
			case language == "console":
				s.follow(text)
			case language == "sh":
				for _, line := range command.FindAllStringSubmatch(text, -1) {
					s.expect(line[1]+" --help", []string{"Usage:"})
				}
			case name != "":
				s.save(name, text)
			case command.MatchString(text):
				t.Errorf("a command stands in a block that is not run:\n%s", text)
			}
		}
		if line := command.FindString(fenced.ReplaceAllString(page, "")); line != "" {
			t.Errorf("a command stands outside a block: %s", line)
		}
	})
}

// A shell is a reader who follows one page.
type shell struct {
	*testing.T
	dir    string
	status int
}

func (s *shell) save(name, text string) {
	path := filepath.Join(s.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		s.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		s.Fatal(err)
	}
}

func (s *shell) follow(session string) {
	for _, step := range strings.Split("\n"+session, "\n$ ")[1:] {
		lines := strings.Split(strings.TrimRight(step, "\n"), "\n")
		s.expect(lines[0], lines[1:])
	}
}

// expect runs a line, whose output must have the shown lines in their order. If none are shown, it must succeed or give a verdict.
func (s *shell) expect(line string, shown []string) {
	line = strings.ReplaceAll(line, "bin/bicorn ", "bicorn ")
	cmd := exec.CommandContext(s.Context(), "sh", "-c", "(exit "+strconv.Itoa(s.status)+"); "+line)
	cmd.Dir, cmd.Env = s.dir, append(os.Environ(), "XDG_CONFIG_HOME="+s.dir)
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		s.Fatal(err)
	}
	s.status = cmd.ProcessState.ExitCode()
	if len(shown) == 0 && !slices.Contains([]int{0, 10, 11, 12}, s.status) {
		s.Errorf("$ %s\n%s%v", line, out, err)
	}
	rest := strings.Split(string(out), "\n")
	for _, want := range shown {
		pattern := regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(essence(want)), "…", ".*") + "$")
		at := slices.IndexFunc(rest, func(got string) bool { return pattern.MatchString(essence(got)) })
		if at < 0 {
			s.Errorf("$ %s\n%slacks the line\n%s", line, out, want)
			return
		}
		rest = rest[at+1:]
	}
}

// essence drops from a line its spacing, and the name of the engine, which depends on the clock.
func essence(line string) string {
	return strings.Join(strings.Fields(engine.ReplaceAllString(line, "")), " ")
}

func TestManualLinks(t *testing.T) {
	punctuation := regexp.MustCompile(`[^\pL\pN _-]`)
	eachPage(t, func(t *testing.T, path, page string) {
		for _, l := range link.FindAllStringSubmatch(fenced.ReplaceAllString(page, ""), -1) {
			target := path
			if l[1] != "" {
				target = filepath.Join(filepath.Dir(path), l[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Error(err)
			} else if l[2] != "" && !slices.ContainsFunc(heading.FindAllStringSubmatch(readPage(t, target), -1), func(h []string) bool {
				return strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(h[1]), ""), " ", "-") == l[2]
			}) {
				t.Errorf("%s has no heading #%s", target, l[2])
			}
		}
	})
}
