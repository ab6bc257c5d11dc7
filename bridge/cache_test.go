package bridge_test

import (
	"bytes"
	"math/rand/v2"
	"regexp"
	"strconv"
	"testing"
	"time"

	"bicorn/bridge"
	"bicorn/frontend"
)

var numberPattern = regexp.MustCompile(`\b\d+\b`)

// perturbed returns text with about one number in so many changed.
func perturbed(random *rand.Rand, text string, oneIn int) string {
	return numberPattern.ReplaceAllStringFunc(text, func(number string) string {
		if random.IntN(oneIn) == 0 {
			return strconv.Itoa(random.IntN(9) + 1)
		}
		return number
	})
}

// Whatever the cache says, each verdict after an edit has evidence that stands without it.
func TestStaleOrSpoiledCacheGivesNoVerdict(t *testing.T) {
	var proofs dossier
	reusedInAll := 0
	for seed := range uint64(8) {
		random, text, o := rand.New(rand.NewPCG(seed, 0)), frontend.Generate(seed), bridge.CacheOptions{Key: []byte("key"), ForCertificate: true}
		cache, _ := bridge.NewCache(nil, o)
		check(t.Context(), t, lower(t, text), bridge.CheckOptions{Cache: cache}, time.Second)
		var stored bytes.Buffer
		if err := cache.Write(&stored); err != nil {
			t.Fatal(err)
		}
		head, graphs, _ := bytes.Cut(stored.Bytes(), []byte(`"graphs"`))
		cache, loss := bridge.NewCache([]byte(string(head)+`"graphs"`+perturbed(random, string(graphs), 4)), o)
		if loss != nil {
			t.Fatal(loss)
		}
		report := check(t.Context(), t, lower(t, perturbed(random, text, 12)), bridge.CheckOptions{Cache: cache}, time.Second)
		replayAll(t, report)
		contradict(t, report)
		proofs.add(t, report)
		_, reused := cache.Queries()
		reusedInAll += reused
	}
	if proofs.recheck(t); reusedInAll == 0 {
		t.Error("no receipt was honoured, so nothing has been tested")
	}
}
