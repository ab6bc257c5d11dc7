package child

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// Descendants lists the processes below one, parents before their children.
// It finds none without Linux's /proc, and skips those that end meanwhile.
func Descendants(root int) []int {
	found, seen := []int{root}, map[int]bool{root: true}
	for i := 0; i < len(found); i++ {
		dir := filepath.Join("/proc", strconv.Itoa(found[i]), "task")
		threads, _ := os.ReadDir(dir)
		for _, thread := range threads {
			list, _ := os.ReadFile(filepath.Join(dir, thread.Name(), "children"))
			for field := range strings.FieldsSeq(string(list)) {
				if pid, err := strconv.Atoi(field); err == nil && !seen[pid] {
					found, seen[pid] = append(found, pid), true
				}
			}
		}
	}
	return found[1:]
}
