package worker

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/parsetune/parsetune/analysis/fault"
)

// Slurm starts workers through srun: as jobs from a login node, and as steps inside an allocation.
type Slurm struct {
	options []string
	say     func(string)
	name    string // begins the names of this study's jobs, and of no others

	launched atomic.Int64

	mu      sync.Mutex
	served  bool            // whether any worker has ever joined
	refusal string          // why some seats were given up before that
	told    map[string]bool // so that a hundred workers do not say the same thing
}

// NewSlurm checks the user's srun options, which reach srun as arguments and never meet a shell.
// say hears of workers that wait, start and end.
func NewSlurm(options []string, say func(string)) (*Slurm, error) {
	if err := checkSrunOptions(options); err != nil {
		return nil, err
	}
	if _, err := exec.LookPath("srun"); err != nil {
		return nil, &fault.Error{
			Cause:  "--slurm needs Slurm's srun, which is not on the PATH",
			Remedy: "run this on a cluster's login node or in a job, after `module load slurm` if the site needs it; or leave --slurm out",
		}
	}
	return &Slurm{options: options, say: say, name: "parsetune-" + rand.Text()[:8], told: map[string]bool{}}, nil
}

// reservedOption matches what would change the number of tasks, their name, or their standard input and output.
var reservedOption = regexp.MustCompile(`^(-[nNJoiel]|--(ntasks|nodes|job-name|output|input|error|label|pty|multi-prog)(=|$))`)

func checkSrunOptions(options []string) error {
	for i, option := range options {
		isValue := i > 0 && strings.HasPrefix(options[i-1], "-") && !strings.Contains(options[i-1], "=")
		switch {
		case reservedOption.MatchString(option):
			return &fault.Error{
				Cause:  fmt.Sprintf("the srun option %q is parsetune's to set", option),
				Remedy: "leave it out: the options describe one worker, and --slurm says how many there are",
			}
		case option == "--", !strings.HasPrefix(option, "-") && !isValue:
			return &fault.Error{
				Cause:  fmt.Sprintf("%q is not an srun option", option),
				Remedy: "put the treebank and parsetune's flags before --, and only options such as --partition=gpu after it",
			}
		}
	}
	return nil
}

// Launcher keeps one task running the command, which must be at the same path on every node.
func (s *Slurm) Launcher(command ...string) Launcher {
	failures := new(int)
	return func() (Process, error) {
		name := fmt.Sprintf("%s-%d", s.name, s.launched.Add(1))
		return startSrun(s, name, failures, exec.Command("srun", s.arguments(name, command)...))
	}
}

func (s *Slurm) arguments(name string, command []string) []string {
	// Without --unbuffered, Slurm holds output back until a newline, which gob need never send.
	own := []string{"--ntasks=1", "--nodes=1", "--job-name=" + name, "--unbuffered", "--input=all", "--output=all", "--error=all"}
	var defaults []string
	if os.Getenv("SLURM_JOB_ID") != "" {
		// A step would otherwise take the whole node, and not every release hands it the job's CPUs a task.
		defaults = []string{"--exact", "--cpus-per-task=" + cmp.Or(os.Getenv("SLURM_CPUS_PER_TASK"), "1")}
	}
	return slices.Concat(defaults, s.options, own, command)
}

var digits = regexp.MustCompile(`\d+`)

// sayOnce takes messages that differ only in their numbers for the same.
func (s *Slurm) sayOnce(message string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if kind := digits.ReplaceAllString(message, ""); message != "" && !s.told[kind] {
		s.told[kind] = true
		s.say(message)
	}
}

func (s *Slurm) welcome(name string, m Machine) {
	s.mu.Lock()
	refusal := s.refusal
	s.served = true
	s.mu.Unlock()
	s.say(fmt.Sprintf("Worker %s started on %s (%s, %d at once).", name, m.Host, m.Device, m.Slots))
	s.sayOnce(m.Notice)
	s.sayOnce(refusal)
}

// refused gives a seat up if Slurm has never run a worker. If it has, the trouble may pass.
func (s *Slurm) refused(ending string) error {
	s.mu.Lock()
	served := s.served
	if !served {
		s.refusal = fmt.Sprintf("Slurm refused some workers (%s).", ending)
	}
	s.mu.Unlock()
	if served {
		s.sayOnce(fmt.Sprintf("Slurm did not start a worker (%s). It is asked again every %v.", ending, postponement))
		return errPostponed
	}
	remedy := "correct the srun options after --; sinfo lists the partitions, and `sacctmgr show associations` your accounts"
	if strings.Contains(ending, "execve") {
		remedy = "put the parsetune binary on a disk that every node sees, and run it from there"
	}
	return &fault.Error{Cause: fmt.Sprintf("Slurm did not start a worker (%s)", ending), Remedy: remedy}
}

// cancel removes a job that its srun had no chance to. One that this misses is revoked when its turn comes.
func cancel(job string) {
	ctx, stop := context.WithTimeout(context.Background(), 10*time.Second)
	defer stop()
	_ = exec.CommandContext(ctx, "scancel", "--name="+job).Run()
}
