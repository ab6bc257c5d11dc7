package threads

import (
	"maps"
	"slices"

	"bicorn/absint/internal/digest"
	"bicorn/frontend/cfg"
)

// doubts is the reasons not to trust locks and joins that solves have found. They only grow.
type doubts struct {
	locks []lockDoubts // by Lock.ID
	// detached has the sites that create a thread which may be detached.
	// Joining such a thread may fail at once.
	detached map[site]bool
}

// A site is the edge that creates a thread, or nil for the first, or anywhere.
type site struct {
	edge     *cfg.Edge
	anywhere bool
}

type lockDoubts struct {
	// The kinds that it can have. An unchecked lock lets anybody give it up.
	recursive, checked, unchecked bool
	// misused says that it is unchecked, and given up by a thread that may not hold it.
	misused bool
}

func newDoubts(p *cfg.Program) *doubts {
	d := &doubts{detached: map[site]bool{}}
	for _, l := range p.Locks {
		d.locks = append(d.locks, lockDoubts{
			recursive: l.Kind == cfg.Recursive || l.Kind == cfg.Section,
			checked:   l.Kind == cfg.Checked,
			unchecked: l.Kind != cfg.Recursive && l.Kind != cfg.Checked,
		})
	}
	return d
}

func (d *doubts) clone() *doubts { return &doubts{slices.Clone(d.locks), maps.Clone(d.detached)} }

func (d *doubts) equal(other *doubts) bool {
	return slices.Equal(d.locks, other.locks) && maps.Equal(d.detached, other.detached)
}

func (d *doubts) mayBeDetached(t *digest.Thread) bool {
	return d.detached[site{anywhere: true}] || d.detached[site{edge: t.Site}]
}
