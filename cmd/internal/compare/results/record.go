// Package results is the file that a comparison appends to: JSON Lines, one run a line.
package results

import (
	"time"

	"bicorn/frontend/verdict"
	"bicorn/internal/source"
)

// Version is the version of the format. Fields may be added without changing it.
const Version = 1

// A Status tells how a run ended.
type Status string

// The statuses.
const (
	Proved      Status = "proved"
	Refuted     Status = "refuted"
	Unknown     Status = "unknown"
	Timeout     Status = "timeout"
	OutOfMemory Status = "out-of-memory"
	Crash       Status = "crash"
	Rejected    Status = "rejected" // the tool refused the task or its flags
	Empty       Status = "nothing-to-check"
)

// Decided reports whether the status is an answer.
func (s Status) Decided() bool { return s == Proved || s == Refuted }

// A Record is one finished run.
type Record struct {
	Version int `json:"version"`
	// Key stands for all that defines the run. Records with one key count as one.
	Key    string `json:"key"`
	Task   Task   `json:"task"`
	Config Config `json:"config"`
	Limits Limits `json:"limits"`
	Repeat int    `json:"repeat"`
	Track  string `json:"track,omitempty"` // of CHC-COMP, for a file of clauses

	Status    Status `json:"status"`
	Reason    string `json:"reason,omitempty"`
	Certified bool   `json:"certified,omitempty"` // Bicorn has checked the evidence for the answer
	// Contradicted is set if Bicorn found that its own engines disagree.
	Contradicted bool        `json:"contradicted,omitempty"`
	Checks       []Check     `json:"checks,omitempty"`
	Invariants   []Invariant `json:"invariants,omitempty"`

	CPU    float64            `json:"cpu_seconds"`
	Wall   float64            `json:"wall_seconds"`
	Memory int64              `json:"peak_bytes"`
	Phases map[string]float64 `json:"phases,omitempty"`

	Command []string  `json:"command"`
	Exit    int       `json:"exit"`
	Log     string    `json:"log"`
	Started time.Time `json:"started"`
	Machine Machine   `json:"machine"`
}

// A Task is one question about one file.
type Task struct {
	Name     string   `json:"name"` // the input, or the task definition that names it
	File     string   `json:"file"`
	SHA256   string   `json:"sha256"`
	Flags    []string `json:"flags,omitempty"`    // for Bicorn: the property, the data model
	Expected Status   `json:"expected,omitempty"` // the label: Proved or Refuted
	// Dependencies is a hash of the headers and other files that the task reads, if there are any.
	Dependencies string `json:"dependencies,omitempty"`
	// Query marks clauses that ask by Z3's command query, to which sat means that an error is reachable.
	Query bool `json:"query,omitempty"`
}

// A Config is one column of a comparison: Bicorn with flags, or another tool.
type Config struct {
	Name string `json:"name"`
	// Place orders the columns as the experiment listed them.
	Place int      `json:"place"`
	Flags []string `json:"flags,omitempty"`
	Tool  *Tool    `json:"tool,omitempty"` // nil for Bicorn
	// Version is what the programs say of themselves, and Build a hash of the executable.
	Version string `json:"version,omitempty"`
	Build   string `json:"build"`
	// Dependencies is a hash of the files that a tool's command names, such as its script.
	Dependencies string `json:"dependencies,omitempty"`
}

// A Tool is another solver's command, and the patterns that find its answer in what it prints.
type Tool struct {
	Command []string `json:"command"`
	Proved  string   `json:"proved"`
	Refuted string   `json:"refuted"`
}

// Limits bound a run with all its processes.
type Limits struct {
	Wall   float64 `json:"wall_seconds"`
	CPU    float64 `json:"cpu_seconds"`
	Memory int64   `json:"memory_mib"`
	Cores  int     `json:"cores"`
}

// A Check is the verdict of one check in a program.
type Check struct {
	source.Pos
	Condition string          `json:"condition,omitempty"`
	Verdict   verdict.Verdict `json:"verdict"`
	Engine    string          `json:"engine,omitempty"`
	Certified bool            `json:"certified,omitempty"`
}

// An Invariant is what a native configuration knows at one point of a program.
type Invariant struct {
	Point   string   `json:"point"`
	Formula string   `json:"formula"`        // in SMT-LIB
	Vars    []string `json:"vars,omitempty"` // its variables, which are integers
}

// A Machine is where a run took place.
type Machine struct {
	Host   string `json:"host"`
	System string `json:"system"`
	CPU    string `json:"cpu,omitempty"`
	Cores  int    `json:"cores"`
}
