package results

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// ID tells tasks apart: one file may pose several questions.
func (t *Task) ID() string { return t.Name + "\x00" + strings.Join(t.Flags, "\x00") }

// SameText reports whether two tasks had the same text, with all that it includes.
func (t *Task) SameText(u *Task) bool {
	return t.SHA256 == u.SHA256 && t.Dependencies == u.Dependencies
}

// Label spells the expected answer as task definitions do: "true", "false" or "".
func (t *Task) Label() string {
	if t.Expected == "" {
		return ""
	}
	return strconv.FormatBool(t.Expected == Proved)
}

// Identity computes the key. It changes with the task's text and label, the flags, the limits and the programs.
func (r *Record) Identity() string {
	config := r.Config
	config.Place = 0
	text, _ := json.Marshal([]any{r.Task, config, r.Limits, r.Repeat}) // strings and finite numbers
	hash := sha256.Sum256(text)
	return hex.EncodeToString(hash[:12])
}

// SameSetup reports whether two runs had the same programs, flags and limits, whatever their tasks.
func (r *Record) SameSetup(s *Record) bool {
	a, b := &r.Config, &s.Config
	sameTool := a.Tool == b.Tool || a.Tool != nil && b.Tool != nil &&
		slices.Equal(a.Tool.Command, b.Tool.Command) && a.Tool.Proved == b.Tool.Proved && a.Tool.Refuted == b.Tool.Refuted
	return sameTool && r.Limits == s.Limits && a.Build == b.Build && a.Dependencies == b.Dependencies && a.Version == b.Version && slices.Equal(a.Flags, b.Flags)
}

// Plain shortens a name, and keeps only what is harmless in a file's.
func Plain(name string) string {
	return fmt.Sprintf("%.60s", strings.Map(func(r rune) rune {
		if r == '-' || r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
			return r
		}
		return '_'
	}, name))
}

// SharedFolder returns the folder, with its slash, that holds all of a sorted list of paths, given the first and the last.
func SharedFolder(first, last string) string {
	shared, _ := path.Split(first)
	for !strings.HasPrefix(last, shared) {
		shared, _ = path.Split(strings.TrimSuffix(shared, "/"))
	}
	return shared
}
