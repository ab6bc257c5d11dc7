package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

type object = map[string]any

// An editor is a client of "bicorn lsp" that can misbehave, as a real one will not.
type editor struct {
	testing.TB
	cmd      *exec.Cmd
	in       io.WriteCloser
	stream   jsonrpc2.Stream
	dir      string
	calls    int64
	versions map[string]int
}

// startEditor starts a server. It is killed if the test takes so long that it must be stuck.
func startEditor(t testing.TB, flags ...string) *editor {
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	e := &editor{TB: t, cmd: exec.CommandContext(ctx, "bicorn", append([]string{"lsp", "--timeout=60"}, flags...)...), dir: t.TempDir(), versions: map[string]int{}}
	e.cmd.Stderr = os.Stderr
	in, err := e.cmd.StdinPipe()
	e.must(err)
	out, err := e.cmd.StdoutPipe()
	e.must(err)
	e.must(e.cmd.Start())
	t.Cleanup(func() {
		cancel()
		_ = e.cmd.Wait() // the tests of exit codes have waited already
	})
	e.in, e.stream = in, jsonrpc2.NewStream(struct {
		io.Reader
		io.WriteCloser
	}{out, in})
	return e
}

func (e *editor) must(err error) {
	if e.Helper(); err != nil {
		e.Fatal(err)
	}
}

func (e *editor) initialize(capabilities, settings object) *editor {
	e.call("initialize", object{"rootUri": uri.File(e.dir), "capabilities": capabilities, "initializationOptions": settings})
	return e
}

func (e *editor) write(raw string) {
	_, err := io.WriteString(e.in, raw)
	e.must(err)
}

func frame(body string) string { return fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(body), body) }

func (e *editor) send(message object) {
	message["jsonrpc"] = "2.0"
	body, err := json.Marshal(message)
	e.must(err)
	e.write(frame(string(body)))
}

func (e *editor) notify(method string, params any) {
	e.send(object{"method": method, "params": params})
}

// call returns the result of a request, or the text of its error.
func (e *editor) call(method string, params any) string {
	e.calls++
	e.send(object{"id": e.calls, "method": method, "params": params})
	return e.response()
}

func (e *editor) response() string {
	for {
		message, _, err := e.stream.Read(e.Context())
		e.must(err)
		if r, ok := message.(*jsonrpc2.Response); ok && r.Err() != nil {
			return "error: " + r.Err().Error()
		} else if ok {
			return string(r.Result())
		}
	}
}

func (e *editor) document(name string) object {
	return object{"uri": uri.File(filepath.Join(e.dir, name)), "version": e.versions[name]}
}

// edit gives a buffer its text, and opens it if it is new.
func (e *editor) edit(name, text string) {
	e.versions[name]++
	if d := e.document(name); e.versions[name] == 1 {
		d["text"], d["languageId"] = text, ""
		e.notify("textDocument/didOpen", object{"textDocument": d})
	} else {
		e.notify("textDocument/didChange", object{"textDocument": d, "contentChanges": []object{{"text": text}}})
	}
}

func (e *editor) save(name, text string) {
	path := filepath.Join(e.dir, name)
	e.must(os.MkdirAll(filepath.Dir(path), 0o777))
	e.must(os.WriteFile(path, []byte(text), 0o777))
}

func (e *editor) hover(name string, line, character int) string {
	var hover struct{ Contents struct{ Value string } }
	e.must(json.Unmarshal([]byte(e.call("textDocument/hover", object{"textDocument": e.document(name), "position": object{"line": line, "character": character}})), &hover))
	return hover.Contents.Value
}

// awaitHover asks until a hover has all the parts: on a busy machine one is sent before its sequents are ready.
func (e *editor) awaitHover(name string, line, character int, parts ...string) {
	e.Helper()
	var got string
	lacks := func(part string) bool { return !strings.Contains(got, part) }
	for tries := 0; tries < 30 && slices.ContainsFunc(parts, lacks); tries++ {
		got = e.hover(name, line, character)
	}
	e.expect(got, parts...)
}

// published returns the next diagnostics as text: a line with the file and its version, and one for each place.
func (e *editor) published() string {
	for {
		message, _, err := e.stream.Read(e.Context())
		e.must(err)
		n, ok := message.(*jsonrpc2.Notification)
		if !ok || n.Method() != protocol.MethodTextDocumentPublishDiagnostics {
			continue
		}
		var p protocol.PublishDiagnosticsParams
		e.must(protocol.Unmarshal(n.Params(), &p))
		version, _ := p.Version.Get()
		lines := []string{fmt.Sprintf("%s v%d", filepath.Base(p.URI.FsPath()), version)}
		for _, d := range p.Diagnostics {
			severity := []string{"", "error", "warning", "information", "hint"}[d.Severity]
			lines = append(lines, fmt.Sprintf("%d:%d-%d %s %v", d.Range.Start.Line, d.Range.Start.Character, d.Range.End.Character, severity, d.Message))
			for _, r := range d.RelatedInformation {
				lines = append(lines, fmt.Sprintf("  %s:%d %s", filepath.Base(r.Location.URI.FsPath()), r.Location.Range.Start.Line, r.Message))
			}
		}
		e.Logf("%.2000s", strings.Join(lines, "\n"))
		return strings.Join(lines, "\n")
	}
}

// await returns the first diagnostics that hold some text.
func (e *editor) await(text string) string {
	for {
		if shown := e.published(); strings.Contains(shown, text) {
			return shown
		}
	}
}

func (e *editor) expect(got string, parts ...string) {
	e.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			e.Errorf("%q is missing from:\n%.2000s", part, got)
		}
	}
}
