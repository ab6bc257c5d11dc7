package witness

import (
	"cmp"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"bicorn/frontend/cfg"
	"bicorn/internal/source"
	"bicorn/internal/taskdef"
)

// Claims is what a witness says.
type Claims struct {
	Probes    []*cfg.Probe
	Origins   []source.Pos // of each probe, in the witness
	Targets   []Target
	DataModel string // or ""
}

// A Target is the check that a violation witness says some run finds false.
type Target struct {
	Pos    source.Pos // in the program; the column may be 0
	Origin source.Pos // in the witness
}

// Is reports whether f looks like a witness.
func Is(f *source.File) bool {
	return regexp.MustCompile(`(?m)(^\s*-?|[{,])\s*["']?entry_type["']?\s*:`).MatchString(f.Text)
}

// Read reads the invariants of a witness, or the targets of its violations.
func Read(f *source.File) (*Claims, error) {
	var entries []struct {
		EntryType yaml.Node `yaml:"entry_type"`
		Metadata  struct {
			FormatVersion string `yaml:"format_version"`
			Task          struct {
				Specification string
				DataModel     yaml.Node `yaml:"data_model"`
			}
		}
		Content []yaml.Node
	}
	if err := taskdef.Decode(f, &entries); err != nil {
		return nil, err
	}
	claims := &Claims{}
	for _, e := range entries {
		switch at, version := taskdef.Position(&e.EntryType), e.Metadata.FormatVersion; {
		case e.EntryType.Value != invariantSet && e.EntryType.Value != violationSequence:
			return nil, f.Rejectf(at, "only entries of the types %s and %s hold claims to judge, not %q", invariantSet, violationSequence, e.EntryType.Value)
		case e.EntryType.Value == violationSequence && !strings.Contains(e.Metadata.Task.Specification, "reach_error"):
			return nil, f.Rejectf(at, "a violation is judged only if its specification is about reach_error")
		case version != "" && !strings.HasPrefix(version, "2."):
			return nil, f.Rejectf(at, "the witness has the format %q, and this release reads %s", version, formatVersion)
		}
		if err := claims.setDataModel(f, &e.Metadata.Task.DataModel); err != nil {
			return nil, err
		}
		var err error
		if e.EntryType.Value == violationSequence {
			err = claims.addTarget(f, taskdef.Position(&e.EntryType), e.Content)
		} else {
			err = claims.addInvariants(f, e.Content)
		}
		if err != nil {
			return nil, err
		}
	}
	return claims, nil
}

func (c *Claims) addInvariants(f *source.File, nodes []yaml.Node) error {
	for _, node := range nodes {
		probe, err := readInvariant(f, &node)
		if err != nil {
			return err
		}
		c.Probes, c.Origins = append(c.Probes, probe), append(c.Origins, taskdef.Position(&node))
	}
	return nil
}

// addTarget reads the waypoint that ends the segments of the entry at a position.
func (c *Claims) addTarget(f *source.File, at source.Pos, segments []yaml.Node) error {
	var last item
	if n := len(segments); n > 0 {
		if err := segments[n-1].Decode(&last); err != nil {
			return taskdef.YAMLError(f, err)
		}
		at = taskdef.Position(&segments[n-1])
	}
	for _, i := range last.Segment {
		if w := i.Waypoint; w != nil && w.Type == target && w.Location.Line > 0 {
			c.Targets = append(c.Targets, Target{source.Pos{Line: w.Location.Line, Column: w.Location.Column}, at})
			return nil
		}
	}
	return f.Syntaxf(at, "expected a last segment with a target and its location")
}

func (c *Claims) setDataModel(f *source.File, node *yaml.Node) error {
	model, err := taskdef.DataModel(f, node)
	if c.DataModel = cmp.Or(c.DataModel, model); model != "" && model != c.DataModel {
		return f.Rejectf(taskdef.Position(node), "this entry is for %s, and an earlier one for %s", model, c.DataModel)
	}
	return err
}

func readInvariant(f *source.File, node *yaml.Node) (*cfg.Probe, error) {
	var content struct{ Invariant invariant }
	if err := node.Decode(&content); err != nil {
		return nil, taskdef.YAMLError(f, err)
	}
	i, at := content.Invariant, taskdef.Position(node)
	placement, known := map[string]cfg.Placement{loopInvariant: cfg.AtLoop, locationInvariant: cfg.BeforeStatement}[i.Type]
	switch {
	case i.Value == "" || i.Location.Line < 1 || i.Location.Column < 0:
		return nil, f.Syntaxf(at, "expected an invariant with a value and a location")
	case !known:
		return nil, f.Rejectf(at, "the type of an invariant must be %s or %s, not %q", loopInvariant, locationInvariant, i.Type)
	case i.Format != "" && i.Format != cExpression:
		return nil, f.Rejectf(at, "the format of an invariant must be %s, not %q", cExpression, i.Format)
	}
	return &cfg.Probe{Pos: source.Pos{Line: i.Location.Line, Column: i.Location.Column}, Cond: i.Value, At: placement, Typed: true}, nil
}
