package report

import (
	"io"
	"os"
	"path/filepath"
	"strings"

	"bicorn/cmd/internal/compare/results"
)

// logFolder is where a report keeps its copies of the logs, so that the page's links hold wherever its folder goes.
const logFolder = "logs/"

// logOf returns the path of a run's log and the name of its copy, or "" if the log is gone.
// It is where the record says, or else beside one of the results files, which may have moved with their logs.
func (r *Report) logOf(run *results.Record) (path, copied string) {
	name, isLog := strings.CutSuffix(filepath.Base(run.Log), ".log")
	candidates := []string{run.Log}
	for _, file := range r.Sources {
		candidates = append(candidates, filepath.Join(filepath.Dir(file), filepath.Base(filepath.Dir(run.Log)), filepath.Base(run.Log)))
	}
	// Only a log that compare has named is copied: a results file from elsewhere must not publish other files.
	for _, path := range candidates {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && isLog && strings.HasSuffix(name, "."+run.Key[:min(len(run.Key), 12)]) {
			return path, logFolder + name + ".txt" // which browsers show, whereas they would download a .log
		}
	}
	return "", ""
}

func (r *Report) addLogs(files map[string]func(io.Writer) error) {
	for _, row := range r.Rows {
		for _, cell := range row.Cells {
			for _, run := range cell.Runs {
				if path, copied := r.logOf(run); path != "" {
					files[copied] = func(w io.Writer) error { return copyFile(w, path) }
				}
			}
		}
	}
}

func copyFile(w io.Writer, path string) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	_, err = io.Copy(w, f)
	return err
}
