package load

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// cpuTime returns what some processes and their children have used so far. It reads Linux's /proc, and elsewhere returns 0.
func cpuTime(pids ...int) time.Duration {
	const tick = 10 * time.Millisecond
	const parent, firstTime, lastTime = 1, 11, 14 // fields after the name: its own times, and those of its ended children
	var total time.Duration
	files, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, file := range files {
		stat, _ := os.ReadFile(file) // a process may have ended
		head, rest, _ := strings.Cut(string(stat), ") ")
		pid, _, _ := strings.Cut(head, " ")
		fields := strings.Fields(rest)
		if len(fields) <= lastTime || !slices.ContainsFunc(pids, func(wanted int) bool {
			return wanted != 0 && (pid == strconv.Itoa(wanted) || fields[parent] == strconv.Itoa(wanted))
		}) {
			continue
		}
		for _, field := range fields[firstTime : lastTime+1] {
			ticks, _ := strconv.Atoi(field)
			total += time.Duration(ticks) * tick
		}
	}
	return total
}
