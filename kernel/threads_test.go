package kernel_test

import (
	"errors"
	"maps"
	"strings"
	"testing"

	"bicorn/frontend"
	"bicorn/frontend/cfg"
	"bicorn/frontend/property"
	"bicorn/frontend/verdict"
	"bicorn/kernel"
	"bicorn/kernel/modular"
	"bicorn/logic/chc"
	"bicorn/logic/smt"
	"bicorn/logic/term"
)

// threadSystem returns the clauses of a program without tracked state. It admits each view that a rule names, up to a number.
func threadSystem(t *testing.T, body string, views int) (*modular.System, modular.Question) {
	t.Helper()
	file, err := frontend.Read("threads.c", strings.NewReader(`#include <pthread.h>
		int g; pthread_mutex_t m;
		void *work(void *arg) { `+body+` return 0; }
		int main(void) { pthread_t id; pthread_create(&id, 0, work, 0); pthread_join(id, 0); g = 2; }`))
	if err != nil {
		t.Fatal(err)
	}
	p, err := frontend.Parse(file, frontend.Options{Threads: true, Property: property.NoDataRace})
	if err != nil {
		t.Fatal(err)
	}
	s, err := modular.New(p, modular.Abstraction{})
	if err != nil {
		t.Fatal(err)
	}
	for i := 0; i < len(s.Rules) && i < views; i++ {
		s.Admit(s.ViewOf(s.Rules[i].Head.Pred))
	}
	return s, modular.Question{Race: p.Globals[0]}
}

// joinModel says that main has the id of the other thread, and that no thread runs beside main once it has none.
func joinModel(s *modular.System) chc.Model {
	m := chc.Model{}
	for _, v := range s.Views {
		var ids []*term.Term
		for i, p := range v.Slots {
			if p.Kind == modular.Variable || p.Kind == modular.Identity && p.Thread == 1 {
				ids = append(ids, v.Params[i])
			}
		}
		if len(v.Threads) == 2 && len(ids) == 2 {
			m[v.Pred] = term.Eq(ids[0], ids[1])
		} else if len(v.Threads) == 2 {
			m[v.Pred] = term.False
		}
	}
	return m
}

func TestSpoiltThreadModelsAreRejected(t *testing.T) {
	z3, err := smt.Find("")
	if err != nil {
		t.Fatal(err)
	}
	solver := z3.StartOrFail(t.Context())
	defer solver.Close()
	proves := func(s *modular.System, m chc.Model, q modular.Question) bool {
		verdicts, err := kernel.ProveThreads(solver, s, m, q)
		return err == nil && verdicts[0].Certifies(q.Race, verdict.Proved)
	}
	const all, locked = 1000, "pthread_mutex_lock(&m); g = 1; pthread_mutex_unlock(&m);"
	s, q := threadSystem(t, locked, all)
	valid := joinModel(s)
	if !proves(s, valid, q) {
		t.Fatal("the valid model is rejected")
	}
	if proves(s, chc.Model{}, q) || proves(s, valid, modular.Question{Race: &cfg.Var{}}) {
		t.Error("the empty model is accepted, or a variable of no program is proved")
	}
	for _, v := range s.Views {
		for _, def := range []*term.Term{term.False, term.Lt(v.Params[0], term.Num(7)), term.NewVar("stray", term.Bool)} {
			spoilt := maps.Clone(valid)
			if spoilt[v.Pred] = def; valid.Def(v.Pred) != term.False && proves(s, spoilt, q) {
				t.Errorf("%s is accepted where %s", def, v.Note)
			}
		}
	}
	for views := range 4 {
		if s, q := threadSystem(t, locked, views); proves(s, joinModel(s), q) {
			t.Errorf("the first %d views are accepted for all", views)
		}
	}
	s, q = threadSystem(t, "g = 1; pthread_mutex_unlock(&m);", all)
	if _, err := kernel.ProveThreads(solver, s, joinModel(s), q); !errors.Is(err, kernel.ErrBroken) {
		t.Errorf("a misused lock gives %v", err)
	}
}
