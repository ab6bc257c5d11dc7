package lsp

import (
	"context"
	"time"

	"go.lsp.dev/protocol"

	"bicorn/internal/source"
)

// patience is how long the diagnostics of an earlier text may stand. To take them down at once would flicker at each key.
const patience = 300 * time.Millisecond

// restart replaces the runs of some documents.
func (s *server) restart(affected func(*document) bool) {
	for _, d := range s.documents {
		if !affected(d) {
			continue
		}
		if d.run != nil {
			d.run.cancel()
		}
		r := &run{files: s.files(), analysed: make(chan struct{}), checked: make(chan struct{})}
		r.ruler = ruler{&source.File{Name: d.path, Text: d.text}, s.encoding}
		r.ctx, r.cancel = context.WithCancel(s.life)
		d.run = r
		request := Request{Path: d.path, Language: d.language, Files: r.files, Root: s.root, Settings: s.settings}
		s.workers.Go(func() { s.work(d, r, request) })
		if d.shown && d.retraction == nil {
			d.retraction = time.AfterFunc(patience, func() { s.retract(d) })
		}
	}
}

// retract takes down what is shown of d, unless it is about its present text.
func (s *server) retract(d *document) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if d.retraction != nil && d.run.ctx.Err() == nil {
		s.publish(d, nil)
	}
}

func (s *server) work(d *document, r *run, request Request) {
	// stage does a part of the work, and reports whether the run goes on.
	stage := func(done chan struct{}, do func() error) bool {
		err := func() (err error) {
			defer survive(&err)
			return do()
		}()
		r.update(func() { r.failure = err })
		close(done)
		s.show(d, r)
		return err == nil
	}
	if !stage(r.analysed, func() error { return r.analyse(s.Plan, request) }) {
		close(r.checked)
		return
	}
	stage(r.checked, func() error { return r.check(s.solver, func() { s.show(d, r) }) })
}

// show publishes what r knows, unless it is cancelled.
func (s *server) show(d *document, r *run) {
	if r.ctx.Err() != nil {
		return
	}
	diagnostics := r.diagnostics(d.uri)
	s.mu.Lock()
	defer s.mu.Unlock()
	if r.ctx.Err() == nil {
		s.publish(d, diagnostics)
	}
}

func (s *server) publish(d *document, diagnostics []protocol.Diagnostic) {
	if d.retraction != nil {
		d.retraction.Stop()
	}
	d.shown, d.retraction = len(diagnostics) > 0, nil
	s.notify(protocol.MethodTextDocumentPublishDiagnostics, &protocol.PublishDiagnosticsParams{
		URI: d.uri, Version: protocol.NewOptional(d.version), Diagnostics: append([]protocol.Diagnostic{}, diagnostics...),
	})
	if s.refreshes {
		s.asked++
		s.ask(s.asked, protocol.MethodWorkspaceInlayHintRefresh)
	}
}
