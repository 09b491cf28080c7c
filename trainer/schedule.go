package trainer

import (
	"time"

	"github.com/parsetune/parsetune/analysis/conllu"
	"github.com/parsetune/parsetune/trainer/settings"
)

// The paper's stopping rule, in steps.
const (
	paperSteps      = 30_000
	paperCheckEvery = 100
	paperPatience   = 5_000
)

// The learning rate rises over the first share of a training, holds, and falls to zero over the last.
const warmUp, coolDown = 0.03, 0.4

// schedule says how far a network's training has come, by its steps or by the clock, whichever is further.
type schedule struct {
	steps       int
	exact       bool // the steps were asked for, so the clock steps in only if they will not fit
	paper       bool
	start, end  time.Time // end is zero without a limit
	doneAtStart float64
}

func (job *Job) schedule(steps int, end time.Time) schedule {
	s := schedule{steps: steps, exact: steps > 0, start: time.Now(), end: end}
	s.paper = job.Settings.Neural.Schedule == settings.SchedulePaper
	switch {
	case s.exact:
	case s.paper:
		s.steps = paperSteps
	default:
		words := conllu.CountWords(job.Train)
		if job.Settings.Neural.Transfer != settings.TransferOwn || words == 0 {
			for _, related := range job.Related {
				words += conllu.CountWords(related)
			}
		}
		s.steps = settings.EnoughWords(words) / max(1, min(words, job.Settings.Neural.BatchWords))
	}
	return s
}

// done is 1 once no more than reserve is left of the time.
func (s *schedule) done(steps int, reserve time.Duration) float64 {
	done := float64(steps) / float64(s.steps)
	if s.end.IsZero() {
		return done
	}
	spent := float64(time.Since(s.start)) / float64(max(1, s.end.Sub(s.start)-reserve))
	if s.exact {
		// Twice as fast from half-way: never ahead of steps that will fit, and at the end when the time is.
		spent = max(0, 2*spent-1)
	}
	return min(1, max(done, s.doneAtStart+spent*(1-s.doneAtStart)))
}

// rate is the share of the learning rate for the step after steps.
func (s *schedule) rate(steps int, done float64) float64 {
	if s.paper {
		return 1
	}
	return min(max(done, float64(steps+1)/float64(s.steps))/warmUp, 1, (1-done)/coolDown)
}
