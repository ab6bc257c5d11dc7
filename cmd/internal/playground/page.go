// Package playground serves and saves the page that shows an analysis in the browser.
//
// The page is TypeScript, in web. "make page" bundles it into one file in bundle, beside the
// native analysis as WebAssembly, and the binary embeds whatever lies there.
package playground

import (
	"bytes"
	"cmp"
	"context"
	"embed"
	"encoding/base64"
	"encoding/json"
	"errors"
	"io/fs"
	"slices"

	"bicorn/cmd/internal/playground/native"
	"bicorn/internal/source"
)

//go:embed all:bundle
var embedded embed.FS

// errNoPage is the error of a binary that was built without Node.js.
var errNoPage = errors.New("this build has no playground: install Node.js 20 or later, then run 'make page build' in Bicorn's source")

// A Playground says how the full check runs. No request can change it.
type Playground struct {
	Z3   string // the solver's program, if it is not the usual one
	Jobs int
}

// A Start is what the page opens on. Without a Language it is an example, under the Settings.
type Start struct {
	native.Program
	Name string `json:"name,omitempty"` // of the program's file
	Line int    `json:"line,omitempty"` // of the cursor
}

// Save returns the page as one file that needs no server. It holds the native result
// of the program and, if checks is set, that of the full check.
func (p Playground) Save(ctx context.Context, start Start, checks bool) ([]byte, error) {
	b := boot{Start: start}
	if blank, err := page(embedded, b); err != nil || start.Language == "" {
		return blank, err
	}
	job, err := start.Load(ctx)
	if bad, ok := errors.AsType[*source.Error](err); ok {
		bad.File = start.Name
	}
	if err == nil && checks {
		b.Verification = &verification{}
		err = p.check(ctx, job, b.Verification)
	}
	b.Analysis = analyze(ctx, native.Request{Program: start.Program})
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	}
	return page(embedded, b)
}

// A boot is what the page starts from.
type boot struct {
	Served       bool             `json:"served,omitempty"`
	Start        Start            `json:"start"`
	Analysis     *native.Analysis `json:"analysis,omitempty"`
	Verification *verification    `json:"verification,omitempty"`
}

// page returns the page of a bundle. Unless a server stands behind it, it holds the native analysis.
func page(bundle fs.FS, start boot) ([]byte, error) {
	frame, err := fs.ReadFile(bundle, "bundle/page.html")
	if err != nil {
		return nil, errNoPage
	}
	// Marshal escapes < and >, so no text in it can end the element.
	text, err := json.Marshal(start)
	if err != nil {
		return nil, err
	}
	data := dataBlock("boot", text)
	if !start.Served {
		engine, err := fs.ReadFile(bundle, "bundle/engine.wasm.gz")
		if err != nil {
			return nil, errNoPage
		}
		data = append(data, dataBlock("engine", base64.StdEncoding.AppendEncode(nil, engine))...)
	}
	return bytes.Replace(frame, []byte("<!--data-->"), data, 1), nil
}

func dataBlock(id string, text []byte) []byte {
	return slices.Concat([]byte(`<script type="text/plain" id="`+id+`">`), text, []byte("</script>"))
}
