package sarif

import (
	"crypto/sha256"
	"fmt"
	"os"
	"strings"

	"bicorn/internal/source"
)

// end returns the position after what starts at pos in a file, if the file can be read again.
func (l *Log) end(file string, pos source.Pos) (source.Pos, bool) {
	if l.source == nil || l.source.Name != file {
		l.source = &source.File{Name: file}
		if info, err := os.Stat(file); err == nil && info.Mode().IsRegular() { // a pipe has been read already
			data, _ := os.ReadFile(file)
			if f, err := source.Read(file, strings.NewReader(string(data))); err == nil {
				l.source = f
			}
		}
	}
	text := l.source.Phrase(pos)
	return pos.After(text), text != ""
}

// fingerprint identifies a result across runs (section 3.27.17), also when its line has moved or its verdict has changed.
// Equal findings of one file are told apart by their order.
func (l *Log) fingerprint(file, rule string, f finding) object {
	hash := fmt.Sprintf("%.12x", sha256.Sum256(fmt.Appendf(nil, "%q %q %q %q", file, rule, f.Condition, f.Message)))
	if l.seen == nil {
		l.seen = map[string]int{}
	}
	l.seen[hash]++
	return object{"bicornCheck/v1": fmt.Sprintf("%s:%d", hash, l.seen[hash])}
}
