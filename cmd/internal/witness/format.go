// Package witness writes the witnesses of SV-COMP in format 2.0, as described by
// Ayaziová, Beyer, Lingsch-Rosenfeld, Spiessl and Strejček, "Software Verification Witnesses 2.0" (SPIN 2024).
package witness

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"time"

	"github.com/google/uuid"
	"go.yaml.in/yaml/v3"

	"bicorn/frontend/cfg"
	"bicorn/frontend/property"
	"bicorn/internal/source"
)

const (
	formatVersion = "2.0"

	invariantSet      = "invariant_set"
	violationSequence = "violation_sequence"
	loopInvariant     = "loop_invariant"
	target            = "target"
	cExpression       = "c_expression"
)

// A Witness is the content of a witness for one program.
type Witness struct {
	program   *cfg.Program
	entryType string
	content   []item
}

type entry struct {
	EntryType string   `yaml:"entry_type"`
	Metadata  metadata `yaml:"metadata"`
	Content   []item   `yaml:"content"`
}

type metadata struct {
	FormatVersion string            `yaml:"format_version"`
	UUID          string            `yaml:"uuid"`
	CreationTime  string            `yaml:"creation_time"`
	Producer      map[string]string `yaml:"producer"`
	Task          task              `yaml:"task"`
}

type task struct {
	InputFiles    []string          `yaml:"input_files"`
	Hashes        map[string]string `yaml:"input_file_hashes"`
	Specification string            `yaml:"specification"`
	DataModel     string            `yaml:"data_model"`
	Language      string            `yaml:"language"`
}

// An item has exactly one of its fields.
type item struct {
	Invariant *invariant `yaml:"invariant,omitempty"`
	Segment   []item     `yaml:"segment,omitempty"`
	Waypoint  *waypoint  `yaml:"waypoint,omitempty"`
}

type invariant struct {
	Type     string   `yaml:"type"`
	Location location `yaml:"location"`
	Value    string   `yaml:"value"`
	Format   string   `yaml:"format"`
}

type waypoint struct {
	Type       string      `yaml:"type"`
	Action     string      `yaml:"action"`
	Location   location    `yaml:"location"`
	Constraint *constraint `yaml:"constraint,omitempty"`
}

type constraint struct {
	Value  string `yaml:"value"`
	Format string `yaml:"format"`
}

type location struct {
	File     string `yaml:"file_name"`
	Line     int    `yaml:"line"`
	Column   int    `yaml:"column"`
	Function string `yaml:"function,omitempty"`
}

func (w *Witness) at(pos source.Pos, function string) location {
	return location{w.program.File.Name, pos.Line, pos.Column, function}
}

// Write writes w as YAML, under the given version of Bicorn. Stored is the program's file, byte for byte.
func (w *Witness) Write(out io.Writer, version string, stored []byte) error {
	p, sum := w.program, sha256.Sum256(stored)
	asked := property.Named(cmp.Or(p.Property, property.UnreachCall))
	encoder := yaml.NewEncoder(out)
	encoder.SetIndent(2)
	return cmp.Or(encoder.Encode([]entry{{w.entryType, metadata{
		FormatVersion: formatVersion, UUID: uuid.NewString(), CreationTime: time.Now().UTC().Format(time.RFC3339),
		Producer: map[string]string{"name": "Bicorn", "version": version},
		Task: task{
			InputFiles: []string{p.File.Name}, Hashes: map[string]string{p.File.Name: hex.EncodeToString(sum[:])},
			Specification: asked.Specification(cmp.Or(p.Entry, "main")),
			DataModel:     p.DataModel, Language: "C",
		},
	}, w.content}}), encoder.Close())
}
