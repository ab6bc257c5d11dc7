package project

import (
	"path/filepath"
	"strings"
)

// FlagsFor returns the flags with which the build compiles a file, and whether some database has told them.
// It looks for one in each folder around the file, the nearest first, and in the folders directly within those
// whose names start with "build". A file that is not listed, such as a header, gets the flags of the nearest unit.
func FlagsFor(path string) (Flags, bool) {
	path, err := filepath.Abs(path)
	for dir, inner := filepath.Dir(path), path; err == nil && dir != inner; dir, inner = filepath.Dir(dir), dir {
		for _, name := range databasesIn(dir) {
			if u := nearest(unitsOf(name), path); u != nil {
				return u.Flags, true
			}
		}
	}
	return Flags{}, false
}

// FlagsAmong returns the flags of the C unit with an absolute path, or else those of the nearest one, or else none.
func FlagsAmong(units []Unit, path string) Flags {
	if u := nearest(units, path); u != nil {
		return u.Flags
	}
	return Flags{}
}

func databasesIn(dir string) []string {
	builds, _ := filepath.Glob(filepath.Join(dir, "build*", FileName)) // an odd name of dir only finds none
	return append([]string{filepath.Join(dir, FileName)}, builds...)
}

// unitsOf returns the units of a database, or none if it cannot be read.
func unitsOf(name string) []Unit {
	f, err := open(name)
	if err != nil {
		return nil
	}
	units, _ := Read(f)
	return units
}

// nearest returns the C unit whose path starts most like the given one.
func nearest(units []Unit, path string) (best *Unit) {
	most := -1
	for i, u := range units {
		if u.Language != C {
			continue
		} else if u.Path == path {
			return &units[i]
		}
		n := len(path)
		for !strings.HasPrefix(u.Path, path[:n]) {
			n--
		}
		if n > most {
			best, most = &units[i], n
		}
	}
	return best
}
