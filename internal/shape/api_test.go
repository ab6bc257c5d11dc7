package shape_test

import (
	"flag"
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var release = flag.Bool("release", false, "record the present API as the released one")

// This complements .ci/apidiff, since apidiff does not look into a type that is an alias for one of another package.
func TestReleasedNamesStay(t *testing.T) {
	const record = "testdata/released.txt"
	load := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) {
		file, err := exec.CommandContext(t.Context(), "go", "list", "-export", "-f", "{{.Export}}", path).Output()
		if err != nil {
			return nil, err
		}
		return os.Open(strings.TrimSpace(string(file)))
	})
	var present []string
	for _, name := range []string{"frontend", "absint", "horn", "bridge"} {
		pkg, err := load.Import("bicorn/" + name)
		if err != nil {
			t.Fatal(err)
		}
		present = append(present, describe(pkg)...)
	}
	if *release {
		if err := os.WriteFile(record, []byte(strings.Join(present, "")), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	released, err := os.ReadFile(record)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(released)) {
		if !slices.Contains(present, line) {
			t.Errorf("gone or changed: %s", line)
		}
	}
}

// describe returns a line for each exported name of pkg, and for each field and method of its types.
func describe(pkg *types.Package) (lines []string) {
	for _, name := range pkg.Scope().Names() {
		object := pkg.Scope().Lookup(name)
		if !object.Exported() {
			continue
		}
		name = pkg.Name() + "." + name
		if _, isType := object.(*types.TypeName); !isType {
			lines = append(lines, line(name, object.Type()))
			continue
		}
		lines = append(lines, name+"\n")
		for _, member := range members(object.Type()) {
			if member.Exported() {
				lines = append(lines, line(name+"."+member.Name(), member.Type()))
			}
		}
	}
	return lines
}

func members(t types.Type) (all []types.Object) {
	if s, ok := t.Underlying().(*types.Struct); ok {
		for field := range s.Fields() {
			all = append(all, field)
		}
	}
	if !types.IsInterface(t) {
		t = types.NewPointer(t)
	}
	for method := range types.NewMethodSet(t).Methods() {
		all = append(all, method.Obj())
	}
	return all
}

var parameterName = regexp.MustCompile(`(\(|, )\w+ `)

// line leaves out what no caller can depend on: the names of parameters, and the internal package that declares a type.
func line(name string, t types.Type) string {
	text := types.TypeString(t, func(*types.Package) string { return "" })
	return fmt.Sprintln(name, parameterName.ReplaceAllString(text, "$1"))
}
