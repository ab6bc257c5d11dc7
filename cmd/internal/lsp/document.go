package lsp

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing/fstest"
	"time"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"bicorn/frontend"
)

// A document is a buffer that the editor has open.
type document struct {
	uri      uri.URI
	path     string // absolute, even if the buffer has no file
	language string
	version  int32
	text     string
	run      *run // of that text
	shown    bool // the editor has diagnostics
	// retraction is set while those are about an earlier text.
	retraction *time.Timer
}

// lineEnds turns the three line ends of the protocol into one.
var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func (s *server) open(params *protocol.DidOpenTextDocumentParams) error {
	item := params.TextDocument
	if item.URI.IsZero() {
		return errors.New("the document has no URI")
	}
	d := s.documents[item.URI]
	if d == nil {
		d = &document{uri: item.URI, path: filepath.Join("/", item.URI.FsPath())}
		s.documents[item.URI] = d
	}
	if id := string(item.LanguageID); id == frontend.C || id == frontend.VIMP {
		d.language = id
	}
	s.edit(d, item.Version, item.Text)
	return nil
}

func (s *server) change(params *protocol.DidChangeTextDocumentParams) error {
	d, changes := s.documents[params.TextDocument.URI], params.ContentChanges
	switch {
	case d == nil:
		return fmt.Errorf("%s is not open", params.TextDocument.URI)
	case len(changes) == 0:
		s.edit(d, params.TextDocument.Version, d.text)
		return nil
	}
	whole, ok := changes[len(changes)-1].(*protocol.TextDocumentContentChangeWholeDocument)
	if !ok {
		d.run.cancel()
		s.publish(d, nil)
		return errors.New("a change must hold the whole text, as the server's capabilities say")
	}
	s.edit(d, params.TextDocument.Version, whole.Text)
	return nil
}

// edit gives d a new text, and checks it and the documents that read it.
func (s *server) edit(d *document, version int32, text string) {
	d.version, d.text = version, lineEnds.Replace(text)
	s.restart(func(other *document) bool { return other == d || other.run.files.hasRead(d.path) })
}

// save looks whether files that are not open have changed meanwhile, as by a build.
func (s *server) save(*protocol.DidSaveTextDocumentParams) error {
	s.restart(func(d *document) bool { return d.run.files.isOutdated() })
	return nil
}

func (s *server) filesChanged(*protocol.DidChangeWatchedFilesParams) error { return s.save(nil) }

func (s *server) close(params *protocol.DidCloseTextDocumentParams) error {
	if d := s.documents[params.TextDocument.URI]; d != nil {
		d.run.cancel()
		delete(s.documents, d.uri)
		s.publish(d, nil)
		s.restart(func(other *document) bool { return other.run.files.hasRead(d.path) })
	}
	return nil
}

// files returns the disk under the buffers as they are now.
func (s *server) files() *overlay {
	o := &overlay{disk: os.DirFS("/"), buffers: fstest.MapFS{}, seen: map[string]fs.FileInfo{}}
	for _, d := range s.documents {
		o.buffers[nameOf(d.path)] = &fstest.MapFile{Data: []byte(d.text)}
	}
	return o
}
