package experiment

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"bicorn/cmd/internal/compare/results"
	"bicorn/internal/child"
)

// The default limits. That of CPU time is the wall time on every core.
const (
	defaultWall   = 10   // seconds
	defaultMemory = 4096 // MiB
)

const (
	maxRuns  = 10_000_000 // of an experiment
	maxLimit = 1e9        // of each limit, in its unit
)

// A configuration is told by the start of its executable's hash, and of what its version command prints.
const (
	buildDigits  = 12
	maxVersion   = 1024             // bytes
	versionLimit = 20 * time.Second // allows for a virtual machine that is slow to start
)

// A Bicorn is the program that runs our configurations.
type Bicorn struct {
	Path    string
	Z3      string // the solver's path, or "" if there is none
	Version string // of both
}

// A Plan is a list of runs: records of which only the key, the task, the configuration,
// the limits and the repeat are filled in. The runs of a task are neighbours.
type Plan struct {
	Bicorn Bicorn
	Runs   []*results.Record
}

// Plan hashes the tasks and the programs, and lists the runs.
func (e *Experiment) Plan(ctx context.Context, bicorn Bicorn) (*Plan, error) {
	limits, repeats := e.Limits, cmp.Or(e.Repeats, 1)
	limits.Wall, limits.Memory, limits.Cores = cmp.Or(limits.Wall, defaultWall), cmp.Or(limits.Memory, defaultMemory), cmp.Or(limits.Cores, 1)
	limits.CPU = cmp.Or(limits.CPU, limits.Wall*float64(limits.Cores))
	switch positive := limits.Wall > 0 && limits.CPU > 0 && limits.Memory > 0 && limits.Cores > 0 && repeats > 0; {
	case !positive || max(limits.Wall, limits.CPU, float64(limits.Memory)) > maxLimit:
		return nil, errors.New("the limits, the cores and the repeats must be positive, and at most 1e9")
	case len(e.Configs) == 0:
		return nil, errors.New("there is no configuration and no tool to run")
	case len(e.Tasks) == 0:
		return nil, errors.New("found no tasks")
	case float64(len(e.Tasks)*len(e.Configs))*float64(repeats) > maxRuns:
		return nil, fmt.Errorf("the experiment has more than the limit of %d runs", maxRuns)
	}
	configs, err := e.identify(ctx, bicorn)
	if err != nil {
		return nil, err
	}
	var flags []string
	for _, c := range configs {
		if flags = append(flags, c.Flags...); c.Tool != nil {
			flags = append(flags, c.Tool.Command...)
		}
	}
	plan := &Plan{Bicorn: bicorn}
	for _, task := range e.Tasks {
		if err := identify(&task, flags); err != nil || ctx.Err() != nil {
			return nil, cmp.Or(err, ctx.Err())
		}
		for repeat := 1; repeat <= repeats; repeat++ {
			for _, config := range configs {
				run := &results.Record{Version: results.Version, Task: task, Config: config, Limits: limits, Repeat: repeat}
				run.Key = run.Identity()
				plan.Runs = append(plan.Runs, run)
			}
		}
	}
	return plan, nil
}

// identify gives each configuration its place, version and build.
func (e *Experiment) identify(ctx context.Context, bicorn Bicorn) ([]results.Config, error) {
	configs := slices.Clone(e.Configs)
	builds := map[string]string{}
	for i := range configs {
		c := &configs[i]
		program := bicorn.Path
		c.Place, c.Version = i, bicorn.Version
		if c.Tool != nil {
			var err error
			if program, err = exec.LookPath(c.Tool.Command[0]); err != nil {
				return nil, fmt.Errorf("cannot run the tool %s: %w", c.Name, err)
			}
			c.Version = firstLine(ctx, e.versions[c.Name])
			scripts := slices.DeleteFunc(slices.Clone(c.Tool.Command[1:]), func(word string) bool { return !isFile(word) })
			if c.Dependencies, err = hashFiles(scripts); err != nil {
				return nil, err
			}
		}
		if builds[program] == "" {
			hash, err := hashFile(program)
			if err != nil {
				return nil, err
			}
			builds[program] = hash[:buildDigits]
		}
		c.Build = builds[program]
	}
	return configs, nil
}

func firstLine(ctx context.Context, command []string) string {
	if len(command) == 0 {
		return ""
	}
	ctx, cancel := context.WithTimeout(ctx, versionLimit)
	defer cancel()
	cmd := child.Command(ctx, command[0], command[1:]...)
	out, err := cmd.StdoutPipe()
	cmd.Stderr = cmd.Stdout
	wait, startErr := child.Start(cmd)
	if err != nil || startErr != nil {
		return ""
	}
	text, _ := io.ReadAll(io.LimitReader(out, maxVersion)) // what came before an error will do
	cancel()
	_ = wait() // a usage message often comes with a failure
	line, _, _ := strings.Cut(strings.TrimSpace(string(text)), "\n")
	return strings.TrimSpace(line)
}

func hashFile(path string) (string, error) {
	text, err := os.ReadFile(path)
	return fmt.Sprintf("%x", sha256.Sum256(text)), err
}

// Shards cuts the plan into n parts, or one for each task if those are fewer. It deals out
// whole tasks, so that the configurations meet each task on the same machine.
func (p *Plan) Shards(n int) []*Plan {
	var shards []*Plan
	task := -1
	for k, run := range p.Runs {
		if k == 0 || run.Task.ID() != p.Runs[k-1].Task.ID() {
			if task++; task < n {
				shards = append(shards, &Plan{Bicorn: p.Bicorn})
			}
		}
		shards[task%n].Runs = append(shards[task%n].Runs, run)
	}
	return shards
}

// Split returns the runs that a file lacks, and the records of the others.
func (p *Plan) Split(file *results.File) (pending *Plan, done []*results.Record) {
	pending = &Plan{Bicorn: p.Bicorn}
	for _, run := range p.Runs {
		if record := file.Lookup(run.Key); record != nil {
			placed := *record
			placed.Config.Place = run.Config.Place
			done = append(done, &placed)
		} else {
			pending.Runs = append(pending.Runs, run)
		}
	}
	return pending, done
}
