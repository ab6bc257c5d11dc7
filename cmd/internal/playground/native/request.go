// Package native answers the page's requests for the native analysis. It needs no Z3, no file
// and no process, so the same code runs in the server and, as WebAssembly, in the browser.
package native

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"
	"time"

	"bicorn/absint"
	"bicorn/cmd/internal/analysis"
	"bicorn/cmd/internal/params"
	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/frontend/property"
	"bicorn/internal/source"
	"bicorn/logic/ltl"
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
	Message string    `json:"message"`
	Further []Failure `json:"further,omitempty"` // the other syntax errors
}

// Fail returns the failure for an error.
func Fail(err error) *Failure {
	faults := source.Faults(err)
	if faults == nil || faults[0].File == formulaSetting {
		return &Failure{Message: err.Error()}
	}
	first := &Failure{Pos: faults[0].Pos, Message: faults[0].Message}
	for _, fault := range faults[1:] {
		first.Further = append(first.Further, Failure{Pos: fault.Pos, Message: fault.Message})
	}
	return first
}

// A Job is a program that is ready to solve.
type Job struct {
	// Programs has a graph for each property. The page draws the first.
	Programs []*cfg.Program
	// Config has no Analyses unless the user or the header named some.
	Config absint.Config
	// Values has the value of each setting that the user or the header gave.
	Values map[string]string
}

// Load lowers p. The job has its Values even if there is an error.
func (p Program) Load(ctx context.Context) (Job, error) {
	job := Job{Values: map[string]string{}}
	file, err := source.Read("program", strings.NewReader(p.Source))
	if err != nil {
		return job, err
	}
	if err := job.settle(p, file); err != nil {
		return job, err
	}
	options := frontend.Options{Language: p.Language, NoFiles: true, Threads: true}
	if p.Language == frontend.C {
		options.MathIntegers, options.ILP32 = job.Values["integers"] == "math", job.Values["data-model"] == "ILP32"
		options.Entry, options.Target, options.VolatileInput = job.Values["entry"], job.Values["target"], job.Values["volatile"] == "input"
	}
	ctx, cancel := context.WithTimeout(ctx, max(job.TimeLimit(), leastReadingTime))
	defer cancel()
	readings, err := job.readings(file, options)
	if err != nil {
		return job, err
	}
	for _, options := range readings {
		if p.Language != frontend.C && options.Property == property.NoDataRace {
			return job, errors.New(property.NoDataRace + " is a property of C programs")
		}
		graph, err := frontend.ParseContext(ctx, file, options)
		if errors.Is(err, context.DeadlineExceeded) {
			return job, errors.New("the time ran out while the program was read: raise the timeout")
		} else if err != nil {
			return job, err
		}
		job.Programs = append(job.Programs, graph)
	}
	return job, nil
}

// leastReadingTime lets a program be read under a very short time limit, so that its checks can be listed.
const leastReadingTime = 5 * time.Second

// formulaSetting stands for the file in an error about the setting ltl.
const formulaSetting = "--ltl"

// readings returns options once for each property and each formula. A formula adds to the properties that the form shows.
func (j Job) readings(file *source.File, options frontend.Options) ([]frontend.Options, error) {
	q := params.Questions{Properties: j.List("property"), CommentsByDefault: true}
	if text := j.Values["ltl"]; strings.TrimSpace(text) != "" {
		formula, err := ltl.Parse(formulaSetting, source.Pos{Line: 1, Column: 1}, text)
		if err != nil {
			return nil, err
		}
		q.Properties, q.Formulas = params.Distinct(q.Properties), []*ltl.Spec{formula}
	}
	return q.Readings(file, options)
}

// Properties returns the names of those to verify, each once.
func (j Job) Properties() []string {
	names := []string{}
	for _, p := range j.Programs {
		names = analysis.Union(names, []string{property.Named(p.Property).Name})
	}
	return names
}

// HasThreads reports whether the program has any.
func (j Job) HasThreads() bool {
	return slices.ContainsFunc(j.Programs, func(p *cfg.Program) bool { return p.Threads })
}
