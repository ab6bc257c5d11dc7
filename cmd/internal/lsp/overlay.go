package lsp

import (
	"io/fs"
	"path/filepath"
	"strings"
	"sync"
	"testing/fstest"

	"bicorn/internal/source"
)

// An overlay is the disk under the editor's buffers. It remembers what a run has looked for, found or not.
type overlay struct {
	disk    fs.FS
	buffers fstest.MapFS

	mu   sync.Mutex
	seen map[string]fs.FileInfo // what was on the disk then; nil for nothing
}

// nameOf returns the name in an overlay of an absolute path.
func nameOf(path string) string { return strings.TrimPrefix(filepath.ToSlash(path), "/") }

func (o *overlay) Open(name string) (fs.File, error)     { return o.holder(name).Open(name) }
func (o *overlay) Stat(name string) (fs.FileInfo, error) { return fs.Stat(o.holder(name), name) }

func (o *overlay) holder(name string) fs.FS {
	o.mu.Lock()
	defer o.mu.Unlock()
	if _, known := o.seen[name]; !known {
		o.seen[name], _ = fs.Stat(o.disk, name)
	}
	if o.buffers[name] != nil {
		return o.buffers
	}
	return o.disk
}

func (o *overlay) hasRead(path string) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	_, known := o.seen[nameOf(path)]
	return known
}

// isOutdated reports whether a file that was looked for on the disk has come, gone or changed.
func (o *overlay) isOutdated() bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	for name, then := range o.seen {
		now, _ := fs.Stat(o.disk, name)
		if o.buffers[name] == nil && ((now == nil) != (then == nil) || now != nil && !now.ModTime().Equal(then.ModTime())) {
			return true
		}
	}
	return false
}

// source returns a file as positions count in it. One that cannot be read is empty.
func (o *overlay) source(path string) *source.File {
	if buffer := o.buffers[nameOf(path)]; buffer != nil {
		return &source.File{Name: path, Text: string(buffer.Data)}
	}
	data, _ := fs.ReadFile(o.disk, nameOf(path))
	return &source.File{Name: path, Text: lineEnds.Replace(strings.TrimPrefix(string(data), byteOrderMark))}
}
