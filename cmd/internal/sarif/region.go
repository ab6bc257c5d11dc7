package sarif

import (
	"cmp"

	"bicorn/cmd/internal/fingerprint"
	"bicorn/internal/source"
)

// end returns the position after what starts at pos in a file, if the file can be read again.
func (l *Log) end(file string, pos source.Pos) (source.Pos, bool) {
	text := l.namer.Files.Get(file).Phrase(pos)
	return pos.After(text), text != ""
}

// fingerprint identifies a result across runs (section 3.27.17). It is the report's, if that has one.
func (l *Log) fingerprint(f finding) object {
	if f.Fingerprint == "" {
		f.Fingerprint = l.namer.Name(f.Question, f.Pos, cmp.Or(f.Condition, f.Message))
	}
	return object{fingerprint.Scheme: f.Fingerprint}
}
