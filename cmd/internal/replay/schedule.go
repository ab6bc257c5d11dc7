package replay

import (
	"fmt"
	"strings"

	"bicorn/frontend/cfg"
)

// FormatSchedule returns turns as "1x12,2x3": twelve steps of thread 1, then three of thread 2.
func FormatSchedule(schedule []cfg.Turn) string {
	turns := make([]string, len(schedule))
	for i, t := range schedule {
		turns[i] = fmt.Sprintf("%dx%d", t.Thread, t.Steps)
	}
	return strings.Join(turns, ",")
}

// ParseSchedule reads what FormatSchedule wrote. A thread without a count makes one step.
func ParseSchedule(text string) (schedule []cfg.Turn, err error) {
	for _, item := range items(text) {
		number, steps := counted(item)
		thread, small := number.Int64()
		if !small || thread < 1 || steps < 1 {
			return nil, fmt.Errorf("%q is not a thread with a number of steps, such as 2x10", item)
		}
		schedule = append(schedule, cfg.Turn{Thread: int(thread), Steps: steps})
	}
	return schedule, nil
}
