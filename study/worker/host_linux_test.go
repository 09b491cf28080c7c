package worker

import (
	"testing"
	"testing/fstest"
)

func TestMemoryStaysWithinEveryLimit(t *testing.T) {
	const machine = 64 << 30
	for name, c := range map[string]struct {
		files, variables map[string]string
		want             int64
	}{
		"no limit": {map[string]string{"proc/self/cgroup": "0::/\n", "sys/fs/cgroup/memory.max": "max\n"}, nil, machine},
		"a job above its step, version 2": {map[string]string{
			"proc/self/cgroup": "0::/job/step\n", "sys/fs/cgroup/job/step/memory.max": "max\n",
			"sys/fs/cgroup/job/memory.max": "9000\n", "sys/fs/cgroup/job/memory.stat": "anon 1000\nfile 7000\n",
		}, nil, 8000},
		"a container that sees only its own group, version 1": {map[string]string{
			"proc/self/cgroup": "5:cpu,cpuacct:/docker/x\n4:memory:/docker/x\n0::/\n", "sys/fs/cgroup/memory/memory.limit_in_bytes": "5000\n",
			"sys/fs/cgroup/memory/memory.stat": "rss 1\ntotal_rss 2000\n",
		}, nil, 3000},
		"Slurm without control groups": {nil, map[string]string{"SLURM_MEM_PER_CPU": "100", "SLURM_CPUS_ON_NODE": "3"}, 300 << 20},
		"--mem=0 is the whole node":    {nil, map[string]string{"SLURM_MEM_PER_NODE": "0"}, machine},
	} {
		root := fstest.MapFS{"proc/meminfo": {Data: []byte("MemTotal: 1 kB\nMemAvailable:   67108864 kB\n")}}
		for file, text := range c.files {
			root[file] = &fstest.MapFile{Data: []byte(text)}
		}
		for _, variable := range []string{"SLURM_MEM_PER_CPU", "SLURM_CPUS_ON_NODE", "SLURM_MEM_PER_NODE"} {
			t.Setenv(variable, c.variables[variable])
		}
		if got := memoryWithin(root); got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}
