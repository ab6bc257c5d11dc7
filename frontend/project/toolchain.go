package project

import (
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
)

// crossCompiler matches a name such as arm-none-eabi-gcc-12, and captures its triple.
var crossCompiler = regexp.MustCompile(`^((?:avr|msp430|[^-]+-.+?))-(?:gcc|cc|clang|g\+\+|c\+\+|clang\+\+)(?:-[\d.]+)?(?:\.exe)?$`)

// compiler notes what the name of the compiler says. It is never run: a database is only data.
func (c *command) compiler(path string) {
	name := filepath.Base(path)
	if strings.Contains(name, "++") {
		c.language = "c++"
	}
	match := crossCompiler.FindStringSubmatch(name)
	if match == nil || !machines.MatchString(match[1]) {
		return
	}
	triple := match[1]
	if c.Target = processor(triple); c.Target == "arm" && strings.HasSuffix(triple, "none-eabi") && strings.Contains(name, "-gcc") {
		c.ShortEnums = Yes // gcc's default there
	}
	if path != name {
		path = within(c.Directory, path)
	} else if found, err := exec.LookPath(name); err == nil {
		path = found
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		own := filepath.Join(filepath.Dir(filepath.Dir(target)), triple)
		c.Toolchain = []string{filepath.Join(own, "include"), filepath.Join(own, "libc", "usr", "include"), filepath.Join(own, "sysroot", "usr", "include")}
	}
	c.Toolchain = append(c.Toolchain, filepath.Join("/usr/lib", triple, "include"), filepath.Join("/usr", triple, "include"))
}

// machines tells a triple from another prefix of a compiler's name, such as that of afl-clang-fast.
var machines = regexp.MustCompile(`^(avr|msp430)\b|-(none|unknown|linux|elf|eabi|w64|apple|zephyr)`)

// processor returns the target of a triple. For one that is no target of ours it returns the whole triple.
func processor(triple string) string {
	switch name, _, _ := strings.Cut(triple, "-"); {
	case regexp.MustCompile(`mingw|windows|cygwin|apple|x32$|^[^-]*(eb|_be)(-|$)`).MatchString(triple): // other sizes, or another order of bytes
		return triple
	case name == "amd64":
		return "x86_64"
	case name == "arm64":
		return "aarch64"
	case strings.HasPrefix(name, "arm") || strings.HasPrefix(name, "thumb"):
		return "arm"
	case len(name) == len("i686") && name[0] == 'i' && strings.HasSuffix(name, "86"):
		return "i386"
	default:
		return name
	}
}

// resized returns the target of the same family that has so many bits, if those are stated.
func resized(target, bits string) string {
	switch isX86 := target == "" || target == "x86_64" || target == "i386"; {
	case bits == "32" && isX86:
		return "i386"
	case bits == "64" && isX86:
		return "x86_64"
	case bits != "" && strings.HasPrefix(target, "riscv"):
		return "riscv" + bits
	}
	return target
}
