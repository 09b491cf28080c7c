package worker

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"slices"
	"strconv"
	"strings"
	"syscall"
)

// terminateWithParent has cmd sent SIGTERM when this process dies, however it dies. Strictly it is when the
// starting thread does, but Go ends a thread only if a goroutine exits while locked to it.
func terminateWithParent(cmd *exec.Cmd) { cmd.SysProcAttr.Pdeathsig = syscall.SIGTERM }

// freeMemory is what the machine has available, within the limits of this process's job or container.
func freeMemory() int64 { return memoryWithin(os.DirFS("/")) }

func memoryWithin(root fs.FS) int64 {
	limits := append(groupLimits(root), 1024*numberAfter(root, "proc/meminfo", "MemAvailable:"),
		variable("SLURM_MEM_PER_NODE")<<20, variable("SLURM_MEM_PER_CPU")*variable("SLURM_CPUS_ON_NODE")<<20)
	if limits = slices.DeleteFunc(limits, func(limit int64) bool { return limit <= 0 }); len(limits) == 0 {
		return 0
	}
	return slices.Min(limits)
}

// groupLimits gives what is left in each control group above this process, of version 1 or 2. The page cache
// counts as free.
func groupLimits(root fs.FS) (limits []int64) {
	memberships, _ := fs.ReadFile(root, "proc/self/cgroup")
	for line := range strings.Lines(string(memberships)) {
		_, line, _ = strings.Cut(strings.TrimSpace(line), ":")
		controllers, group, _ := strings.Cut(line, ":")
		mount, limitFile, usedLabel := "sys/fs/cgroup", "memory.max", "\nanon "
		if controllers == "memory" {
			mount, limitFile, usedLabel = "sys/fs/cgroup/memory", "memory.limit_in_bytes", "\ntotal_rss "
		} else if controllers != "" {
			continue
		}
		for folder := path.Join(mount, path.Clean("/"+group)); strings.HasPrefix(folder, mount); folder = path.Dir(folder) {
			if limit := numberAfter(root, path.Join(folder, limitFile), ""); limit > 0 {
				limits = append(limits, max(1, limit-numberAfter(root, path.Join(folder, "memory.stat"), usedLabel)))
			}
		}
	}
	return limits
}

// numberAfter is 0 where the file has none.
func numberAfter(root fs.FS, file, label string) (number int64) {
	text, _ := fs.ReadFile(root, file)
	_, rest, _ := strings.Cut("\n"+string(text), label)
	_, _ = fmt.Sscan(rest, &number)
	return number
}

func variable(name string) int64 {
	number, _ := strconv.ParseInt(os.Getenv(name), 10, 32)
	return number
}
