package main

import (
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
	u := b.verify("check", "--project", b.split(small))
	b.row(fmt.Sprintf("%d lines in %d units", small, small/linesPerUnit), u, "")
	v := b.verify("check", "--project", b.split(10*small))
	b.row(fmt.Sprintf("%d lines in %d units", 10*small, 10*small/linesPerUnit), v, fmt.Sprintf("%.1f times the time", v.cpu.Seconds()/u.cpu.Seconds()))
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
