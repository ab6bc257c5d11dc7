package analysis

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"bicorn/absint"
)

// Subsystems names the parts of the solver that a verbose trace can be limited to.
const Subsystems = "multivar solver_query wpoint iter infl answer eq sol update side destab rhs route"

// Verbose returns the tracer that prints every step of the given subsystems, or of all if there are none.
func Verbose(w io.Writer, subsystems ...string) (Tracer, error) {
	known := strings.Fields(Subsystems)
	for _, name := range subsystems {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("there is no subsystem %q; choose from %s", name, strings.Join(known, ", "))
		}
	}
	if len(subsystems) == 0 {
		subsystems = known
	}
	return verbose{w, subsystems}, nil
}

type verbose struct {
	w     io.Writer
	shown []string
}

// messages gives each kind of event its subsystem and its text. In that, $u is the unknown,
// $c the current one, $o and $v the old and the new value, and $f the unknown's flags.
var messages = map[string][2]string{
	"start":          {"multivar", "solving for $u"},
	"resolve":        {"multivar", "solving again for $u"},
	"solve":          {"iter", "solve $u"},
	"iterate":        {"iter", "begin iterate $u, $f"},
	"stable_add":     {"iter", "stable add $u"},
	"still_unstable": {"iter", "iterate still unstable $u"},
	"eq":             {"eq", "eq $u"},
	"answer":         {"rhs", "$u evaluates to $v"},
	"query_local":    {"solver_query", "entering query for $u; $f"},
	"value_local":    {"answer", "exiting query for $u; answer: $v"},
	"query_global":   {"answer", "$c reads $u; answer: $v"},
	"add_infl":       {"infl", "add_infl $u $c"},
	"wpoint_add":     {"wpoint", "query adding wpoint $u"},
	"wpoint_remove":  {"wpoint", "iterate removing wpoint $u"},
	"widen":          {"wpoint", "widen $u"},
	"update_local":   {"update", "$u: $o -> $v"},
	"update_global":  {"update", "side to $u: $o -> $v"},
	"side":           {"side", "side to $u from $c; value: $v"},
	"destabilize":    {"destab", "destabilize $u"},
	"stable_remove":  {"destab", "stable remove $u"},
	"route":          {"route", "$c enters $u with $v"},
	"result":         {"sol", "$u = $v"},
}

func (t verbose) Step(e absint.Event) {
	subsystem, text := messages[e.Kind][0], messages[e.Kind][1]
	if !slices.Contains(t.shown, subsystem) {
		return
	}
	text = os.Expand(text, func(name string) string {
		switch name {
		case "u":
			return e.Unknown.String()
		case "c":
			return e.Current.String()
		case "o":
			return e.Old()
		case "v":
			return e.Value()
		}
		return fmt.Sprintf("called: %t, stable: %t, wpoint: %t", e.Called, e.Stable, e.WideningPoint)
	})
	fmt.Fprintf(t.w, "%s%%%%%% %s: %s\n", indent(e.Depth), subsystem, text)
}

func (verbose) End(*absint.Result) {}
