package report

import (
	"bytes"
	_ "embed" // for the page's parts
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"

	"bicorn/cmd/internal/compare/results"
	"bicorn/cmd/internal/compare/table"
)

//go:generate npx --yes --package typescript@5.9 tsc --strict --noUncheckedIndexedAccess --target ES2022 --removeComments web/page.ts

var (
	//go:embed web/page.html
	pageHTML string
	//go:embed web/page.css
	pageStyle template.CSS
	//go:embed web/page.js
	pageScript template.JS
)

// A pageTask is a row of the page's table, which web/page.ts draws.
type pageTask struct {
	Name     string     `json:"name"`
	Label    string     `json:"label"`
	Disputed bool       `json:"disputed"`
	Cells    []pageCell `json:"cells"`
}

type pageCell struct {
	Outcome string    `json:"outcome"`
	Solved  bool      `json:"solved,omitempty"`
	CPU     float64   `json:"cpu"`
	Runs    []pageRun `json:"runs,omitempty"`
}

// A pageRun is one repeat of a cell.
type pageRun struct {
	Details [][2]string `json:"details"`       // each a heading and its text
	Log     string      `json:"log,omitempty"` // the address of its copy
}

type pageFigure struct {
	Name string
	Data template.URL
}

// writePage writes one file that loads nothing else.
func (r *Report) writePage(w io.Writer, figures []namedFigure) error {
	page, err := template.New("page").Parse(pageHTML)
	if err != nil {
		return err
	}
	data := struct {
		*Report
		Overview []*table.Table
		Setup    *table.Table
		Figures  []pageFigure
		Tasks    []pageTask
		Style    template.CSS
		Script   template.JS
	}{Report: r, Style: pageStyle, Script: pageScript, Overview: r.Overview(), Setup: r.setupTable(), Tasks: r.pageTasks()}
	for _, f := range figures {
		var svg bytes.Buffer
		if err := f.WriteSVG(&svg); err != nil {
			return err
		}
		data.Figures = append(data.Figures, pageFigure{f.name, template.URL("data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString(svg.Bytes()))})
	}
	return page.Execute(w, data)
}

func (r *Report) pageTasks() []pageTask {
	tasks := make([]pageTask, len(r.Rows))
	for i, row := range r.Rows {
		tasks[i] = pageTask{row.Name, row.Task.Label(), row.Disputed, make([]pageCell, len(row.Cells))}
		for k, c := range row.Cells {
			if c.Run != nil {
				cell := pageCell{Outcome: c.outcome(), Solved: c.Solved, CPU: math.Round(1000*c.Run.CPU) / 1000}
				for _, run := range c.Runs {
					cell.Runs = append(cell.Runs, r.pageRun(run))
				}
				tasks[i].Cells[k] = cell
			}
		}
	}
	return tasks
}

// maxChecks bounds those that the details of a run list.
const maxChecks = 20

func (r *Report) pageRun(run *results.Record) pageRun {
	status := string(run.Status)
	if run.Certified {
		status += ", certified"
	}
	var checks []string
	for _, c := range run.Checks[:min(len(run.Checks), maxChecks)] {
		checks = append(checks, fmt.Sprintf("%s %s %s", c.Pos, c.Verdict, c.Condition))
	}
	if more := len(run.Checks) - maxChecks; more > 0 {
		checks = append(checks, fmt.Sprintf("and %d more", more))
	}
	_, log := r.logOf(run)
	return pageRun{Log: (&url.URL{Path: log}).String(), Details: slices.DeleteFunc([][2]string{
		{"Status", status},
		{"Reason", run.Reason},
		{"Checks", strings.Join(checks, "\n")},
		{"Used", fmt.Sprintf("%.3f s CPU, %.3f s wall, %d MiB", run.CPU, run.Wall, run.Memory>>20)},
		{"Limits", fmt.Sprintf("%g s CPU, %g s wall, %d MiB", run.Limits.CPU, run.Limits.Wall, run.Limits.Memory)},
		{"Command", shellquote.Join(run.Command...)},
		{"Exit code", strconv.Itoa(run.Exit)},
		{"Started", run.Started.Format(time.RFC3339) + " on " + run.Machine.Host},
	}, func(detail [2]string) bool { return detail[1] == "" })}
}
