// Package fingerprint names findings so that they are known again after edits elsewhere. Baselines and SARIF use these names.
package fingerprint

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"bicorn/cmd/internal/analysis"
	"bicorn/internal/source"
)

// Scheme names the way in which fingerprints are made. A change to that way needs a new name.
const Scheme = "bicornCheck/v1"

// A Namer gives fingerprints to the findings of one report, in their order.
type Namer struct {
	Files Files
	seen  map[string]int
}

// Name returns a hash of the file, the function, the kind, the text of the check and the code on its line, without spaces
// and comments. No number of a line is in it, and no verdict. Findings that agree in all that are numbered.
func (n *Namer) Name(q analysis.Question, pos source.Pos, text string) string {
	at := cmp.Or(q.Origin, analysis.Place{File: q.File, Pos: pos})
	code := strings.Join(strings.Fields(withoutComments(n.Files.Get(at.File).Line(at.Line))), "")
	hash := fmt.Sprintf("%.12x", sha256.Sum256(fmt.Appendf(nil, "%q", []string{Path(q.File), Path(at.File), q.Function, q.Kind, text, code})))
	if n.seen == nil {
		n.seen = map[string]int{}
	}
	n.seen[hash]++
	return fmt.Sprintf("%s:%d", hash, n.seen[hash])
}

// Path spells a file under the current folder from there, so that it does not matter where a project is checked out.
func Path(file string) string {
	if here, err := os.Getwd(); err == nil {
		if relative, err := filepath.Rel(here, file); err == nil && filepath.IsLocal(relative) {
			file = relative
		}
	}
	return filepath.ToSlash(filepath.Clean(file))
}

// Files holds texts by the names that reports give them. The zero value is empty.
type Files map[string]*source.File

// Get returns the text of a file, which is empty if that cannot be read again.
func (files *Files) Get(name string) *source.File {
	if f := (*files)[name]; f != nil {
		return f
	}
	f := &source.File{Name: name}
	if info, err := os.Stat(name); err == nil && info.Mode().IsRegular() { // a pipe has been read already
		data, _ := os.ReadFile(name)
		if read, err := source.Read(name, bytes.NewReader(data)); err == nil {
			f = read
		}
	}
	if *files == nil {
		*files = Files{}
	}
	(*files)[name] = f
	return f
}
