package claims

import (
	"cmp"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"bicorn/frontend/cfg"
	"bicorn/internal/source"
	"bicorn/internal/taskdef"
)

// witnessPattern tells a witness of SV-COMP from other reports.
var witnessPattern = regexp.MustCompile(`(?m)(^\s*-?|[{,])\s*["']?entry_type["']?\s*:`)

var placements = map[string]cfg.Placement{"loop_invariant": cfg.AtLoop, "location_invariant": cfg.BeforeStatement}

// readWitness reads the invariants of a witness in format 2, or the targets of its violations.
// An entry that cannot be read stays open, but a witness of nothing else is refused.
func (r *Report) readWitness() error {
	var entries []struct {
		Type     yaml.Node `yaml:"entry_type"`
		Metadata struct {
			Version string `yaml:"format_version"`
			Task    struct {
				Specification string
				DataModel     yaml.Node `yaml:"data_model"`
			}
		}
		Content []yaml.Node
	}
	f := r.file
	if err := taskdef.Decode(f, &entries); err != nil {
		return err
	}
	var refusal error
	understood := false
	for _, e := range entries {
		if err := r.setDataModel(&e.Metadata.Task.DataModel); err != nil {
			return err
		}
		at, version, violation := taskdef.Position(&e.Type), e.Metadata.Version, e.Type.Value == "violation_sequence"
		var fault error
		switch {
		case version != "" && !strings.HasPrefix(version, "2."):
			fault = f.Rejectf(at, "the entry has the format %q, and this release reads 2.0", version)
		case e.Type.Value != "invariant_set" && !violation:
			fault = f.Rejectf(at, "only entries of the types invariant_set and violation_sequence hold claims to judge, not %q", e.Type.Value)
		case violation && !strings.Contains(e.Metadata.Task.Specification, "reach_error"):
			fault = f.Rejectf(at, "a violation is judged only if its specification is about reach_error")
		case violation:
			fault = r.addTarget(at, e.Content)
		case e.Content == nil:
			fault = f.Syntaxf(at, `expected the list "content"`)
		default:
			for _, node := range e.Content {
				r.addWitnessed(&node)
			}
		}
		if fault != nil {
			r.unread = append(r.unread, entry{text: e.Type.Value}.unread(fault))
		}
		refusal, understood = cmp.Or(refusal, fault), understood || fault == nil
	}
	if !understood {
		return refusal
	}
	return nil
}

func (r *Report) setDataModel(node *yaml.Node) error {
	model, err := taskdef.DataModel(r.file, node)
	if r.DataModel = cmp.Or(r.DataModel, model); model != "" && model != r.DataModel {
		return r.file.Rejectf(taskdef.Position(node), "this entry is for %s, and an earlier one for %s", model, r.DataModel)
	}
	return err
}

// addWitnessed reads an element of an invariant_set.
func (r *Report) addWitnessed(node *yaml.Node) {
	var content struct {
		Invariant struct {
			Type, Value, Format string
			Location            source.Pos
		}
	}
	err := node.Decode(&content)
	i := content.Invariant
	e := entry{at: taskdef.Position(node), pos: i.Location, text: i.Value}
	placement, known := placements[i.Type]
	switch {
	case err != nil:
		err = taskdef.YAMLError(r.file, err)
	case i.Value == "" || e.pos.Line < 1 || e.pos.Column < 0:
		err = r.file.Syntaxf(e.at, "expected an invariant with a value and a location")
	case !known:
		err = r.file.Rejectf(e.at, "the type of an invariant must be loop_invariant or location_invariant, not %q", i.Type)
	case i.Format != "" && i.Format != "c_expression":
		err = r.file.Rejectf(e.at, "the format of an invariant must be c_expression, not %q", i.Format)
	}
	if err != nil {
		r.unread = append(r.unread, e.unread(err))
		return
	}
	e.probe = &cfg.Probe{Pos: e.pos, Cond: e.text, At: placement, Typed: true, Optional: true}
	r.invariants = append(r.invariants, e)
}

// addTarget reads the waypoint that ends the segments of the entry at a position.
func (r *Report) addTarget(at source.Pos, segments []yaml.Node) error {
	var last struct {
		Segment []struct {
			Waypoint struct {
				Type     string
				Location source.Pos
			}
		}
	}
	if n := len(segments); n > 0 {
		if err := segments[n-1].Decode(&last); err != nil {
			return taskdef.YAMLError(r.file, err)
		}
		at = taskdef.Position(&segments[n-1])
	}
	for _, i := range last.Segment {
		if w := i.Waypoint; w.Type == "target" && w.Location.Line > 0 {
			// A function with a probe keeps its own check, where a wrapper such as __VERIFIER_assert would have one at each call.
			r.targets = append(r.targets, entry{at: at, pos: w.Location, probe: &cfg.Probe{Pos: w.Location, Cond: "1", At: cfg.BeforeStatement}})
			return nil
		}
	}
	return r.file.Syntaxf(at, "expected a last segment with a target and its location")
}
