package results

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"bicorn/internal/jsonerr"
	"bicorn/internal/source"
)

// opening is how every line that we write begins.
const opening = `{"version":`

// Read returns the records of a file. It ignores a last line that was cut short.
func Read(path string) ([]*Record, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	records, _, err := decode(path, f)
	return records, err
}

// Merge returns the records of several files. Unless target is "", it appends
// them to that file, which gets no run twice, and returns all that it then holds.
func Merge(target string, paths []string) ([]*Record, error) {
	var all []*Record
	for _, path := range paths {
		records, err := Read(path)
		if err != nil {
			return nil, err
		}
		all = append(all, records...)
	}
	if target == "" {
		return all, nil
	}
	f, err := Open(target)
	if err != nil {
		return nil, err
	}
	err = f.Append(all...)
	return f.all, errors.Join(err, f.Close())
}

// decode also returns the length of a last line that was cut short.
func decode(name string, r io.Reader) (records []*Record, torn int, err error) {
	lines := bufio.NewReaderSize(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), 1<<16)
	file := &source.File{Name: name}
	for n := 1; ; n++ {
		line, err := lines.ReadBytes('\n')
		if err != nil && !errors.Is(err, io.EOF) {
			return nil, 0, fmt.Errorf("read %s: %w", name, err)
		}
		last := err != nil
		if len(bytes.TrimSpace(line)) > 0 {
			if last && isCutShort(line) {
				return records, len(line), nil
			}
			record, err := decodeLine(file, source.Pos{Line: n, Column: 1}, line)
			if err != nil {
				return nil, 0, err
			}
			records = append(records, record)
		}
		if last {
			return records, 0, nil
		}
	}
}

// isCutShort reports whether line is the start of one record of ours, and no more.
func isCutShort(line []byte) bool {
	return strings.HasPrefix(opening, string(line[:min(len(line), len(opening))])) &&
		errors.Is(json.NewDecoder(bytes.NewReader(line)).Decode(new(json.RawMessage)), io.ErrUnexpectedEOF)
}

func decodeLine(file *source.File, pos source.Pos, line []byte) (*Record, error) {
	var r Record
	err := json.Unmarshal(line, &r)
	statuses := []Status{Proved, Refuted, Unknown, Timeout, OutOfMemory, Crash, Rejected, Empty}
	switch {
	case r.Version > Version:
		return nil, file.Rejectf(pos, "these results have version %d, and this Bicorn reads version %d", r.Version, Version)
	case err != nil:
		at, cause := jsonerr.Explain(pos, strings.TrimRight(string(line), "\r\n"), err)
		return nil, file.Syntaxf(at, "not a result of bicorn compare: %s", cause)
	case r.Version != Version || r.Key == "" || r.Task.Name == "" || r.Config.Name == "" || !slices.Contains(statuses, r.Status):
		return nil, file.Rejectf(pos, "not a result of bicorn compare: it needs a version, a key, a task, a config and a known status")
	case r.Task.Expected != "" && !r.Task.Expected.Decided():
		return nil, file.Rejectf(pos, "the expected answer must be %s or %s, not %.40q", Proved, Refuted, r.Task.Expected)
	}
	return &r, nil
}

// A File is a results file that only this process appends to. It is safe for concurrent use.
type File struct {
	Path string

	mu    sync.Mutex
	file  *os.File
	byKey map[string]*Record
	all   []*Record
}

// Open creates or continues a file, and drops a last line that was cut short. The caller must Close it.
func Open(path string) (*File, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return nil, err
	}
	f := &File{Path: path, file: file, byKey: map[string]*Record{}}
	if err := f.resume(); err != nil {
		file.Close()
		return nil, err
	}
	return f, nil
}

func (f *File) resume() error {
	// Any other error means a file system without locks, as on some clusters.
	if errors.Is(syscall.Flock(int(f.file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB), syscall.EWOULDBLOCK) {
		return fmt.Errorf("another comparison is writing %s: wait for it, or give this one its own --results", f.Path)
	}
	info, err := f.file.Stat()
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		return fmt.Errorf("the results need a regular file, which %s is not", f.Path)
	}
	var mark [2]byte
	if n, _ := f.file.ReadAt(mark[:], 0); slices.Contains([]string{"\xff\xfe", "\xfe\xff"}, string(mark[:n])) { // decode reports a failure to read
		return fmt.Errorf("%s is in UTF-16, and runs are appended in UTF-8: merge it into a new file first", f.Path)
	}
	records, torn, err := decode(f.Path, f.file)
	if err != nil {
		return err
	}
	for _, r := range records {
		f.remember(r)
	}
	if torn > 0 || info.Size() == 0 {
		return f.file.Truncate(info.Size() - int64(torn))
	}
	var last [1]byte
	if _, err := f.file.ReadAt(last[:], info.Size()-1); err != nil || last[0] == '\n' {
		return err
	}
	_, err = f.file.WriteString("\n")
	return err
}

func (f *File) remember(r *Record) {
	if f.byKey[r.Key] == nil {
		f.byKey[r.Key], f.all = r, append(f.all, r)
	}
}

// Append adds the records whose keys are new, each in a single write.
func (f *File) Append(records ...*Record) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	encoder := json.NewEncoder(f.file)
	encoder.SetEscapeHTML(false)
	for _, r := range records {
		if f.byKey[r.Key] != nil {
			continue
		}
		if err := encoder.Encode(r); err != nil {
			return err
		}
		f.remember(r)
	}
	return nil
}

// Lookup returns the record with a key, or nil.
func (f *File) Lookup(key string) *Record {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.byKey[key]
}

// Beside returns the path of a folder that belongs to the file: for "a.jsonl" and "logs", "a.logs".
func (f *File) Beside(kind string) string { return strings.TrimSuffix(f.Path, ".jsonl") + "." + kind }

// Close puts the file on the disk and unlocks it.
func (f *File) Close() error { return errors.Join(f.file.Sync(), f.file.Close()) }
