package cli

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"

	"bicorn/bridge"
	"bicorn/cmd/internal/report"
)

const (
	// keyVariable names the variable of the environment that holds the secret which seals caches.
	keyVariable = "BICORN_CACHE_KEY"
	// shortestKey keeps a secret from being guessed.
	shortestKey = 16
)

// openCache returns the cache of the program that the words of a command name, and the function that stores it
// and tells of its use. Without --cache it returns nil and a function that does nothing.
func (f *checkCmd) openCache(command []string) (*bridge.Cache, func(*report.Verification) error, error) {
	if f.ci.cache == "" {
		return nil, func(*report.Verification) error { return nil }, nil
	}
	key, err := cacheKey(f.z3Version())
	if err = cmp.Or(err, os.MkdirAll(f.ci.cache, 0o777)); err != nil {
		return nil, nil, fmt.Errorf("--cache: %w", err)
	}
	path := filepath.Join(f.ci.cache, fmt.Sprintf("%.12x.json", sha256.Sum256(fmt.Appendf(nil, "%q", command))))
	stored, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, nil, fmt.Errorf("--cache: %w", err)
	}
	cache, loss := bridge.NewCache(stored, bridge.CacheOptions{Key: key, ForCertificate: f.certificate != "" || f.invariants})
	if loss != nil {
		fmt.Fprintf(f.stderr, "bicorn: the cache %s: %v\n", path, loss)
	}
	return cache, func(out *report.Verification) error {
		out.Cache = &report.CacheUse{}
		out.Cache.Solved, out.Cache.Reused = cache.Queries()
		return f.write(path, cache.Write)
	}, nil
}

// cacheKey returns the user's secret, bound to this very executable and to the solver's version.
func cacheKey(solver string) ([]byte, error) {
	secret, err := cacheSecret()
	if err != nil {
		return nil, fmt.Errorf("%w; set %s to a secret of at least %d characters", err, keyVariable, shortestKey)
	}
	path, err := os.Executable()
	if err != nil {
		return nil, err
	}
	self, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer self.Close()
	key := sha256.New()
	fmt.Fprintf(key, "%q %q", secret, solver)
	_, err = io.Copy(key, self)
	return key.Sum(nil), err
}

// cacheSecret returns that of the environment, or else the one among the user's settings, which it makes at first.
func cacheSecret() (string, error) {
	secret := os.Getenv(keyVariable)
	if secret == "" {
		settings, err := os.UserConfigDir()
		if err != nil {
			return "", err
		}
		path := filepath.Join(settings, "bicorn", "cache-key")
		data, err := os.ReadFile(path)
		if errors.Is(err, fs.ErrNotExist) {
			data = []byte(rand.Text())
			err = cmp.Or(os.MkdirAll(filepath.Dir(path), 0o700), renameio.WriteFile(path, data, 0o600))
		}
		if secret = string(data); err != nil {
			return "", err
		}
	}
	if len(secret) < shortestKey {
		return "", errors.New("the key is too short")
	}
	return secret, nil
}
