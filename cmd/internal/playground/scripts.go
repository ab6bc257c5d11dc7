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

// addScripts adds the clauses, if one system of them stands for the property, and the certificate, if there is a proof.
func (v *verification) addScripts(found *bridge.Report, o horn.EncodeOptions) {
	p, arguments := found.Program, 0
	for _, n := range p.Nodes {
		if n.Is(cfg.Cut) {
			arguments += len(p.Live(n))
		}
	}
	if arguments > maxArguments {
		v.Clauses, v.Certificate = leftOut(errTooLong, clausesCommand), leftOut(errTooLong, certificateCommand)
		return
	}
	if p.Property != property.Termination {
		v.Clauses = scriptOf(clausesCommand, func(w io.Writer) error {
			comments := append([]string{"A solver answers sat if the checks hold, and unsat if one can fail."}, p.Assumptions...)
			return horn.Write(w, horn.Encode(p, o).System(p.Obligations()...), comments...)
		})
	}
	isProof := func(f bridge.Finding) bool { return f.Verdict.Holds() || f.Verdict == verdict.Refuted }
	if p.Property == property.Termination || slices.ContainsFunc(found.Findings, isProof) {
		v.Certificate = scriptOf(certificateCommand, found.WriteCertificate)
	}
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
