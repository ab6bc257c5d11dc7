package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const linesPerUnit = 5000

// projects checks a program in many units, and one of ten times as many.
func (b *bench) projects() {
	b.printf("\n%-42s %8s %8s  %s\n", "check --project", "CPU s", "MB", "for ten times the lines")
	small := 2 * b.lines
	database := b.split(small)
	u := b.verify("check", "--project", database)
	b.row(fmt.Sprintf("%d lines in %d units", small, small/linesPerUnit), u, "")
	b.rerun(filepath.Join(b.dir, fmt.Sprint("unit", small/linesPerUnit-1, ".c")), "--project", database)
	v := b.verify("check", "--project", b.split(10*small))
	b.row(fmt.Sprintf("%d lines in %d units", 10*small, 10*small/linesPerUnit), v, fmt.Sprintf("%.1f times the time", v.cpu.Seconds()/u.cpu.Seconds()))
}

// rerun checks a program with a cache, and again after an edit that changes what a function in the middle of the call tree passes and returns.
func (b *bench) rerun(file string, args ...string) {
	args = append([]string{"check", "--cache", file + ".cache"}, args...)
	first := b.verify(args...)
	b.row("check --cache", first, "")
	text, err := os.ReadFile(file)
	at := max(bytes.LastIndex(text[:len(text)*9/10], []byte("a = n * ")), 0)
	b.err = cmp.Or(b.err, err)
	b.save(filepath.Base(file), slices.Concat(text[:at], []byte("n /= 2;\n"), text[at:]))
	again := b.verify(args...)
	b.row("check --cache, after a one-line edit", again, fmt.Sprintf("%.2f of the first run", again.cpu.Seconds()/first.cpu.Seconds()))
}

// split deals the functions of a generated program out to units, and returns the path of their database.
func (b *bench) split(lines int) string {
	text := string(b.measure("python3", b.generator, strconv.Itoa(lines), "--c").output)
	functions := regexp.MustCompile(`(?ms)^int \w+\(.*?^}\n`).FindAllString(text, -1)
	if b.err != nil {
		return ""
	}
	prelude, _, _ := strings.Cut(text, functions[0])
	var entries []map[string]string
	for group := range slices.Chunk(functions, len(functions)/max(lines/linesPerUnit, 1)+1) {
		name, body := fmt.Sprint("unit", len(entries), ".c"), strings.Join(group, "")
		var prototypes strings.Builder
		for _, call := range regexp.MustCompile(`= (f\d+)\(`).FindAllStringSubmatch(body, -1) {
			fmt.Fprintf(&prototypes, "int %s(int);\n", call[1])
		}
		b.save(name, []byte(prelude+prototypes.String()+body))
		entries = append(entries, map[string]string{"directory": ".", "file": name, "command": "cc -c " + name})
		prelude = strings.NewReplacer(" { abort(); }", ";", "\nint ", "\nextern int ").Replace(prelude) // only the first unit defines them
	}
	database, _ := json.Marshal(entries) // strings always encode
	return b.save("compile_commands.json", database)
}

func (b *bench) save(name string, data []byte) string {
	path := filepath.Join(b.dir, name)
	if b.err == nil {
		b.err = os.WriteFile(path, data, 0o600)
	}
	return path
}
