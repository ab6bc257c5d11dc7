// Package native answers the page's requests for the native analysis. It needs no Z3, no file
// and no process, so the same code runs in the server and, as WebAssembly, in the browser.
package native

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"strings"

	"bicorn/absint"
	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/frontend/property"
	"bicorn/internal/source"
)

// A Program is source text with the settings that the user chose, by the names of their flags.
type Program struct {
	Source   string            `json:"source"`
	Language string            `json:"language"`
	Settings map[string]string `json:"settings"`
}

// A Request asks for the results of a program. Nothing in it can name a file or a command.
type Request struct {
	Program
	Trace bool `json:"trace"`
}

// ReadRequest reads the JSON of a request, and refuses fields that it does not know.
func ReadRequest(r io.Reader) (Request, error) {
	// Only once a body is read to its end does net/http notice that the client has left.
	text, err := io.ReadAll(r)
	if err != nil {
		return Request{}, err
	}
	var request Request
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	err = decoder.Decode(&request)
	return request, err
}

// A Failure says why there is no result. Its line is 0 if no place in the program is at fault.
type Failure struct {
	source.Pos
	Message string `json:"message"`
}

// Fail returns the failure for an error.
func Fail(err error) *Failure {
	if bad, ok := errors.AsType[*source.Error](err); ok {
		return &Failure{bad.Pos, bad.Message}
	}
	return &Failure{Message: err.Error()}
}

// A Job is a program that is ready to solve.
type Job struct {
	Program *cfg.Program
	// Config has no Analyses unless the user or the header named some.
	Config absint.Config
	// Values has the value of each setting that the user or the header gave.
	Values map[string]string
}

// Load lowers p. The job has its Values even if there is an error.
func (p Program) Load() (Job, error) {
	job := Job{Values: map[string]string{}}
	file, err := source.Read("program", strings.NewReader(p.Source))
	if err != nil {
		return job, err
	}
	if err := job.settle(p, file); err != nil {
		return job, err
	}
	options := frontend.Options{Language: p.Language, Property: job.Values["property"], NoFiles: true, Threads: true}
	if p.Language == frontend.C {
		options.MathIntegers, options.ILP32 = job.Values["integers"] == "math", job.Values["data-model"] == "ILP32"
		options.Entry = job.Values["entry"]
	}
	if p.Language != frontend.C && options.Property == property.NoDataRace {
		return job, errors.New(property.NoDataRace + " is a property of C programs")
	}
	job.Program, err = frontend.Parse(file, options)
	return job, err
}
