package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/kballard/go-shellquote"

	"bicorn/cmd/internal/compare/results"
	"bicorn/cmd/internal/compare/table"
	"bicorn/cmd/internal/terminal"
)

// maxFamilies is the most folders that the overview has a table for.
const maxFamilies = 40

// Overview returns the tables that a reader wants first, disagreements before all. None is empty.
func (r *Report) Overview() []*table.Table {
	tables := []*table.Table{r.disagreementTable(), r.summaryTable(), r.failureTable()}
	for _, groups := range []*table.Table{r.trackTable(), r.familyTable()} {
		if len(groups.Rows) > 1 && len(groups.Rows) <= maxFamilies {
			tables = append(tables, groups)
		}
	}
	return slices.DeleteFunc(append(tables, r.strengthTable()), func(t *table.Table) bool { return len(t.Rows) == 0 })
}

func (r *Report) disagreementTable() *table.Table {
	t := &table.Table{Title: "Disagreements", Header: []string{"Task", "Claims"}, Text: 2}
	for _, d := range r.Disagreements {
		t.Rows = append(t.Rows, []string{d.Task, strings.TrimPrefix(d.Check+": ", ": ") + d.Claims})
	}
	return t
}

func (r *Report) summaryTable() *table.Table {
	columns, best := r.Totals()
	t := &table.Table{Title: r.Headline(), Header: []string{"Configuration"}, Text: 1}
	for _, total := range columns {
		t.Rows = append(t.Rows, []string{total.Name})
	}
	t.Footer = []string{best.Name}
	const always, ifAny, withBest = 0, 1, 2
	for _, c := range []struct {
		header string
		shown  int
		count  func(Total) int
	}{
		{"Solved", withBest, func(t Total) int { return t.Solved }},
		{"Proved", withBest, func(t Total) int { return t.Proved }},
		{"Refuted", withBest, func(t Total) int { return t.Refuted }},
		{"Unknown", always, func(t Total) int { return t.Unknown }},
		{"Time-outs", always, func(t Total) int { return t.Timeouts }},
		{"Out of memory", ifAny, func(t Total) int { return t.OutOfMemory }},
		{"Crashes", ifAny, func(t Total) int { return t.Crashes }},
		{"Rejected", ifAny, func(t Total) int { return t.Rejected }},
		{"Nothing to check", ifAny, func(t Total) int { return t.Empty }},
		{"Disputed", ifAny, func(t Total) int { return t.Disputed }},
		{"Wrong", always, func(t Total) int { return t.Wrong }},
		{"Unique", always, func(t Total) int { return t.Unique }},
		{"Checks", ifAny, func(t Total) int { return t.Checks }},
	} {
		if c.shown == ifAny && !slices.ContainsFunc(columns, func(t Total) bool { return c.count(t) > 0 }) {
			continue
		}
		footer := ""
		if c.shown == withBest {
			footer = strconv.Itoa(c.count(best))
		}
		t.AddColumn(c.header, footer, func(i int) string { return strconv.Itoa(c.count(columns[i])) })
	}
	t.AddColumn("CPU (s)", fmt.Sprintf("%.1f", best.CPU), func(i int) string { return fmt.Sprintf("%.1f", columns[i].CPU) })
	return t
}

// Headline names the size of the experiment and its limits.
func (r *Report) Headline() string {
	if len(r.Columns) == 0 {
		return "No results"
	}
	l := r.Columns[0].Latest.Limits
	if slices.ContainsFunc(r.Columns, func(c *Column) bool { return c.Latest.Limits != l }) {
		return terminal.Count(len(r.Rows), "task")
	}
	return fmt.Sprintf("%s; each run has %g s of CPU time, %g s of wall time, %d MiB and %s", terminal.Count(len(r.Rows), "task"), l.CPU, l.Wall, l.Memory, terminal.Count(l.Cores, "core"))
}

// failureTable shows one example of each column's crashes and refusals, which are often a mistake in its flags.
func (r *Report) failureTable() *table.Table {
	t := &table.Table{Title: "The first failure of each configuration", Header: []string{"Configuration", "Task", "Failure"}, Text: 3}
	for i, column := range r.Columns {
		for _, row := range r.Rows {
			if run := row.Cells[i].Run; run != nil && (run.Status == results.Crash || run.Status == results.Rejected) {
				t.Rows = append(t.Rows, []string{column.Name, row.Name, string(run.Status) + ": " + run.Reason})
				break
			}
		}
	}
	return t
}

func (r *Report) familyTable() *table.Table {
	return r.groupTable("Folder", func(row *Row) string { return row.Family })
}

func (r *Report) trackTable() *table.Table {
	return r.groupTable("Track", func(row *Row) string { return cmp.Or(row.Track, "none") })
}

// groupTable counts what each column solves in each group of tasks.
func (r *Report) groupTable(kind string, group func(*Row) string) *table.Table {
	t := &table.Table{Title: "Solved, by " + strings.ToLower(kind), Header: []string{kind, "Tasks"}, Text: 1}
	for _, c := range r.Columns {
		t.Header = append(t.Header, c.Name)
	}
	t.Header = append(t.Header, virtualBest)
	groups, all := map[string][]int{}, make([]int, len(r.Columns)+2)
	for _, row := range r.Rows {
		if groups[group(row)] == nil {
			groups[group(row)] = make([]int, len(all))
		}
		for i, cell := range slices.Concat([]Cell{{Solved: true}}, row.Cells, []Cell{*row.best()}) {
			if cell.Solved {
				groups[group(row)][i]++
				all[i]++
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(groups)) {
		t.Rows = append(t.Rows, withNumbers([]string{name}, groups[name]...))
	}
	t.Footer = withNumbers([]string{"all"}, all...)
	return t
}

func withNumbers(row []string, numbers ...int) []string {
	for _, n := range numbers {
		row = append(row, strconv.Itoa(n))
	}
	return row
}

func (r *Report) setupTable() *table.Table {
	t := &table.Table{Title: "Configurations", Header: []string{"Configuration", "Command", "Version", "Build", "Machine"}, Text: 5}
	for _, column := range r.Columns {
		c, m := column.Latest.Config, column.Latest.Machine
		command := strings.TrimSpace("bicorn " + shellquote.Join(c.Flags...))
		if c.Tool != nil {
			command = strings.NewReplacer(`\{`, "{").Replace(shellquote.Join(c.Tool.Command...))
		}
		t.Rows = append(t.Rows, []string{c.Name, command, c.Version, c.Build, strings.TrimPrefix(m.CPU+", "+m.System, ", ")})
	}
	return t
}

// outcome is a cell's status as the reader should take it.
func (c *Cell) outcome() string {
	switch {
	case c.Run == nil:
		return ""
	case c.Wrong:
		return "wrong: " + string(c.Run.Status)
	case c.Run.Status.Decided() && !c.Solved:
		return "disputed: " + string(c.Run.Status)
	}
	return string(c.Run.Status)
}

// TaskTable has a row for each task, with each configuration's outcome and then its CPU time.
func (r *Report) TaskTable() *table.Table {
	t := &table.Table{Title: "Tasks", Header: []string{"Task", "Label"}, Text: 2 + len(r.Columns), Long: true}
	for _, row := range r.Rows {
		t.Rows = append(t.Rows, []string{row.Name, row.Task.Label()})
	}
	for k, c := range r.Columns {
		t.AddColumn(c.Name, "", func(i int) string { return r.Rows[i].Cells[k].outcome() })
	}
	for k, c := range r.Columns {
		t.AddColumn(c.Name+" (s)", "", func(i int) string {
			if run := r.Rows[i].Cells[k].Run; run != nil {
				return seconds(run.CPU)
			}
			return ""
		})
	}
	return t
}

func seconds(s float64) string { return strconv.FormatFloat(s, 'f', 3, 64) }

// runTable has a row for every run, repeats included.
func (r *Report) runTable() *table.Table {
	t := &table.Table{Text: 9, Header: []string{
		"task", "config", "label", "status", "reason", "sha256", "host", "log", "phases", "repeat", "cpu_seconds", "wall_seconds", "peak_bytes",
	}}
	for _, row := range r.Rows {
		for _, cell := range row.Cells {
			for _, run := range cell.Runs {
				var phases []string
				for _, name := range slices.Sorted(maps.Keys(run.Phases)) {
					phases = append(phases, name+"="+seconds(run.Phases[name]))
				}
				t.Rows = append(t.Rows, []string{
					row.Name, run.Config.Name, row.Task.Label(), string(run.Status), run.Reason, run.Task.SHA256, run.Machine.Host, run.Log,
					strings.Join(phases, " "), strconv.Itoa(run.Repeat), seconds(run.CPU), seconds(run.Wall), strconv.FormatInt(run.Memory, 10),
				})
			}
		}
	}
	return t
}
