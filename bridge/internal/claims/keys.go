package claims

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"bicorn/internal/source"
)

// A report may have keys of its own, as ours do. But a key that is ignored must not be one that was meant to make a claim.

// maxTypos is the edit distance within which an unknown key is taken for a misspelling.
const maxTypos = 2

var (
	listKeys = []string{"checks", "diagnostics", "invariants"}
	// optionalKeys are those of a claim whose absence is no error.
	optionalKeys = []string{"column", "condition", "operation", "message"}
	// remarkKeys hold lists with positions in Bicorn's own reports, and claim nothing.
	remarkKeys = []string{"warnings", "hints", "safe_divisors"}
)

// checkKeys refuses a key of a valid JSON object, which stands at start, that comes twice or misspells a known one.
// In the report itself it also refuses an unknown key whose value looks like claims.
func (r *Report) checkKeys(start source.Pos, object string, known []string, isReport bool) error {
	decoder, seen := json.NewDecoder(strings.NewReader(object)), map[string]bool{}
	_, err := decoder.Token() // the brace
	for err == nil && decoder.More() {
		offset := int(decoder.InputOffset())
		token, _ := decoder.Token()
		spelled, _ := token.(string)
		var value json.RawMessage
		err = decoder.Decode(&value)
		key := strings.ToLower(spelled) // as encoding/json matches it
		reject := func(format string, args ...any) error {
			return r.file.Rejectf(start.After(object[:offset+strings.IndexByte(object[offset:], '"')]), format, args...)
		}
		near := slices.IndexFunc(known, func(k string) bool {
			return len(key) <= len(k)+maxTypos && (levenshtein.ComputeDistance(k, key) <= maxTypos || len(key) > maxTypos && strings.HasPrefix(k, key))
		})
		switch {
		case slices.Contains(known, key) && seen[key]:
			return reject("the key %q comes twice, and the first would be lost", spelled)
		case slices.Contains(known, key) || slices.Contains(remarkKeys, key):
			seen[key] = true
		case near >= 0 && (!isReport || bytes.IndexAny(value, "[{") == 0):
			return reject("unknown key %q: did you mean %q?", spelled, known[near])
		case isReport && holdsClaims(value):
			return reject(`unknown key %.80q: claims go under "checks", "diagnostics" or "invariants"`, spelled)
		}
	}
	return err
}

func holdsClaims(value json.RawMessage) bool {
	var items []item
	_ = json.Unmarshal(value, &items) // what is of another shape stays empty
	return slices.ContainsFunc(items, func(i item) bool { return i.Line > 0 && i.Verdict+i.Formula+i.Condition+i.Severity != "" })
}
