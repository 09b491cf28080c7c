package worker

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// freeMemory is what the machine has available, within the limits of this process's job or container.
func freeMemory() int64 {
	free := 1024 * numberAfter("/proc/meminfo", "MemAvailable:")
	groups, _ := os.ReadFile("/proc/self/cgroup")
	_, group, _ := strings.Cut(strings.TrimSpace(string(groups)), "0::")
	for group = filepath.Clean("/" + group); ; group = filepath.Dir(group) {
		if limit := numberAfter(filepath.Join("/sys/fs/cgroup", group, "memory.max"), ""); limit > 0 {
			free = min(free, limit)
		}
		if group == "/" {
			return free
		}
	}
}

// numberAfter is 0 where the file has none.
func numberAfter(path, label string) (number int64) {
	text, _ := os.ReadFile(path)
	_, rest, _ := strings.Cut(string(text), label)
	_, _ = fmt.Sscan(rest, &number)
	return number
}
