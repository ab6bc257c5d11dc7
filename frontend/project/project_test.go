package project_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"bicorn/frontend/project"
	"bicorn/internal/source"
)

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func unitFor(t *testing.T, dir, file, command string) project.Unit {
	t.Helper()
	text, err := json.Marshal([]map[string]string{{"directory": dir, "file": file, "command": command}})
	if err != nil {
		t.Fatal(err)
	}
	units, err := project.Read(&source.File{Name: project.FileName, Text: string(text)})
	if err != nil {
		t.Fatal(err)
	}
	return units[0]
}

func TestCommands(t *testing.T) {
	for command, want := range map[string]project.Flags{
		`cc -Ia -I /b -isystem c -o -Ix -MF -Dy`:                     {IncludeDirs: []string{"/p/a", "/b"}, SystemDirs: []string{"/p/c"}},
		`cc -D'S="a b"' -U S -Wp,-DT,-UV`:                            {Macros: []project.Macro{{Text: `S="a b"`}, {"S", true}, {Text: "T"}, {"V", true}}},
		`clang -Xclang -include -Xclang h.h -include-pch h.pch`:      {Includes: []string{"h.h"}},
		`cc -m32 -fwrapv -fno-wrapv -fsigned-char -std=gnu99`:        {Target: "i386", UnsignedChar: project.No, Standard: "gnu99"},
		`clang --target=thumbv7em-none-eabi`:                         {Target: "arm"},
		`clang -target armeb-none-eabi`:                              {Target: "armeb-none-eabi"},
		`ccache arm-none-eabi-gcc-12 -mbig-endian`:                   {Target: "arm", ShortEnums: project.Yes, Refused: []string{"-mbig-endian"}},
		`riscv64-unknown-elf-gcc -march=rv32imac`:                    {Target: "riscv32"},
		`x86_64-w64-mingw32-gcc`:                                     {Target: "x86_64-w64-mingw32"},
		`my-wrapper-gcc -O2 -Wall -fPIC -mcpu=cortex-m4 -pipe -g -I`: {IncludeDirs: []string{"/p"}},
	} {
		got := unitFor(t, "/p", "a.c", command).Flags
		if got.Directory, got.Toolchain = "", nil; !reflect.DeepEqual(got, want) {
			t.Errorf("%s\n got %+v\nwant %+v", command, got, want)
		}
	}
}

func TestLanguages(t *testing.T) {
	for _, c := range [][3]string{
		{"a.c", "cc", "C"}, {"a.c", "g++", "C++"}, {"a.inc", "cc -x c", "C"}, {"a.cc", "cc", "C++"}, {"a.S", "c++", "assembly"}, {"a.f90", "f95", "another language"},
	} {
		if got := unitFor(t, "/p", c[0], c[1]).Language; got != c[2] {
			t.Errorf("%s %s is in %s", c[1], c[0], got)
		}
	}
}

func TestResponseFilesNestButDoNotLoop(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{"a.c": "", "outer": "\ufeff-DA\r\n@inner\r\n", "inner": `"-DB=1 2"`, "loop": "@loop"} {
		write(t, filepath.Join(dir, name), text)
	}
	if u := unitFor(t, dir, "a.c", "cc @outer"); u.Fault != nil || !reflect.DeepEqual(u.Flags.Macros, []project.Macro{{Text: "A"}, {Text: "B=1 2"}}) {
		t.Errorf("%+v", u)
	}
	if u := unitFor(t, dir, "a.c", "cc @loop"); u.Fault == nil || !strings.Contains(u.Fault.Message, "cycle") {
		t.Errorf("%+v", u)
	}
}

func TestAHeaderGetsTheFlagsOfTheNearestUnit(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "build-debug", project.FileName),
		`[{"directory": "..", "file": "app/a.c", "command": "cc -std=c99"}, {"directory": "..", "file": "lib/b.c", "command": "cc -std=c11"}]`)
	for file, want := range map[string]string{"app/a.c": "c99", "lib/deep/b.h": "c11"} {
		if flags, found := project.FlagsFor(filepath.Join(dir, file)); !found || flags.Standard != want {
			t.Errorf("%s has %+v", file, flags)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{`null`, `[null]`, `[{"file": "a.c", "command": " "}]`, `[{"file": "a.c", "arguments": ["cc", "-Wp,", "-march=rv", "-D"]}]`, `[{"file": "a", "command": "'"}]`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		units, err := project.Read(&source.File{Name: project.FileName, Text: strings.ReplaceAll(text, "@", "")}) // it opens no file of the machine
		for _, u := range units {
			if err != nil || !filepath.IsAbs(u.Path) || u.Pos.Line < 1 {
				t.Errorf("%+v, %v", u, err)
			}
		}
	})
}
