package playground

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"bicorn/bridge"
	"bicorn/frontend/cfg"
	"bicorn/frontend/property"
	"bicorn/frontend/verdict"
	"bicorn/horn"
)

const (
	maxScriptBytes = 16 << 20
	// With more arguments of predicates a script would be too long, and writing it cannot be interrupted.
	maxArguments = maxScriptBytes / 100

	clausesCommand     = "bicorn export"
	certificateCommand = "bicorn check --certificate"
)

var errTooLong = fmt.Errorf("the page takes up to %d MiB", maxScriptBytes>>20)

// A script is SMT-LIB text that refuses to outgrow maxScriptBytes.
type script struct{ text strings.Builder }

func (s *script) Write(p []byte) (int, error) {
	if s.text.Len()+len(p) > maxScriptBytes {
		return 0, errTooLong
	}
	return s.text.Write(p)
}

// addScripts adds the clauses of the properties for which one system of them stands, and the certificate, if there is a proof.
func (v *verification) addScripts(reports []*bridge.Report, o horn.EncodeOptions) {
	if slices.ContainsFunc(reports, func(r *bridge.Report) bool { return arguments(r.Program) > maxArguments }) {
		v.Clauses, v.Certificate = leftOut(errTooLong, clausesCommand), leftOut(errTooLong, certificateCommand)
		return
	}
	var clauses []string
	var proving []*bridge.Report
	for _, r := range reports {
		p, asked := r.Program, property.Named(r.Program.Property)
		if asked.Subject == property.Checks {
			clauses = append(clauses, scriptOf(clausesCommand, func(w io.Writer) error {
				comments := append([]string{"Property: " + asked.Name, "A solver answers sat if the checks hold, and unsat if one can fail."}, p.Assumptions...)
				return horn.Write(w, horn.Encode(p, o).System(p.Obligations()...), comments...)
			}))
		}
		isProof := func(f bridge.Finding) bool { return f.Verdict.Holds() || f.Verdict == verdict.Refuted }
		if asked.Subject != property.Checks || slices.ContainsFunc(r.Findings, isProof) {
			proving = append(proving, r)
		}
	}
	v.Clauses = strings.Join(clauses, "\n(reset)\n")
	if proving != nil {
		v.Certificate = scriptOf(certificateCommand, func(w io.Writer) error { return bridge.WriteCertificates(w, proving) })
	}
}

// arguments counts those of the predicates of p.
func arguments(p *cfg.Program) (count int) {
	for _, n := range p.Nodes {
		if n.Is(cfg.Cut) {
			count += len(p.Live(n))
		}
	}
	return count
}

// scriptOf returns what write writes, or else a comment that names the command to use instead.
func scriptOf(command string, write func(io.Writer) error) string {
	var s script
	if err := write(&s); err != nil {
		return leftOut(err, command)
	}
	return s.text.String()
}

func leftOut(why error, command string) string {
	return fmt.Sprintf("; This is left out: %v. Use %s.\n", why, command)
}
