package project

import (
	"path/filepath"
	"strings"
)

// FlagsFor returns the flags with which the build compiles a file, and whether some database has told them.
// It looks for one in each folder around the file, the nearest first, and in the folders directly within those
// whose names start with "build". A file that is not listed, such as a header, gets the flags of the nearest unit.
func FlagsFor(path string) (Flags, bool) {
	path, _ = filepath.Abs(path) // without a working folder there is nothing around it
	for _, name := range DatabasesFor(path) {
		if u := nearest(unitsOf(name), path); u != nil {
			return u.Flags, true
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

// DatabasesFor returns the places in which FlagsFor looks for an absolute path, in order. Most hold nothing.
func DatabasesFor(path string) (names []string) {
	for dir, inner := filepath.Dir(path), path; dir != inner; dir, inner = filepath.Dir(dir), dir {
		others, _ := filepath.Glob(filepath.Join(dir, "build?*", FileName)) // an odd name of dir only finds none
		names = append(append(names, filepath.Join(dir, FileName), filepath.Join(dir, "build", FileName)), others...)
	}
	return names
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
