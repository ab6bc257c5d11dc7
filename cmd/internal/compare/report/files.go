package report

import (
	"io"

	"bicorn/cmd/internal/compare/table"
)

// Files lists the page, each plot as SVG and PDF, each table as CSV, Markdown and LaTeX, and the logs.
// The names are the same for every report, but for the scatter plots and the logs.
func (r *Report) Files() map[string]func(io.Writer) error {
	figures := r.figures()
	files := map[string]func(io.Writer) error{
		"index.html": func(w io.Writer) error { return r.writePage(w, figures) },
		"runs.csv":   r.runTable().WriteCSV,
	}
	for _, f := range figures {
		files[f.name+".svg"], files[f.name+".pdf"] = f.WriteSVG, f.WritePDF
	}
	for name, t := range map[string]*table.Table{
		"disagreements": r.disagreementTable(), "summary": r.summaryTable(), "folders": r.familyTable(), "tracks": r.trackTable(), "tasks": r.TaskTable(),
		"configurations": r.setupTable(), "invariants": r.strengthTable(), "points": r.pointTable(),
	} {
		for _, format := range table.Formats()[1:] {
			files[name+format.Extension] = func(w io.Writer) error { return format.Write(t, w) }
		}
	}
	r.addLogs(files)
	return files
}
