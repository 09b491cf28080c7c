package trainer

import (
	"context"
	"time"

	"github.com/parsetune/parsetune/analysis/conllu"
	"github.com/parsetune/parsetune/trainer/neural"
)

// lossEvery is in steps. Reading the loss makes a GPU wait.
const lossEvery = 16

// stage is the training of one network.
type stage struct {
	run      *neuralRun
	learner  *neural.Learner
	parses   bool
	from, to float64 // its part of the job's progress

	schedule   schedule
	done, loss float64
	stepping   time.Duration // the time of the steps since the start
	stepsTimed int
	checking   time.Duration // the time of the last check

	// Under the paper's schedule, the best network so far.
	best      *neural.Network
	bestScore float64
	bestStep  int
}

// train ends no later than limit after the job's start.
func (s *stage) train(ctx context.Context, steps int, limit time.Duration) (*neural.Network, error) {
	if err := s.restore(); err != nil {
		return nil, err
	}
	var end time.Time
	if limit > 0 {
		end = s.run.started.Add(limit)
	}
	s.schedule = s.run.schedule(steps, end)
	s.schedule.doneAtStart = s.done
	s.done = max(s.done, float64(s.learner.Steps)/float64(s.schedule.steps)) // exact again, after a checkpoint's rounding
	for s.done < 1 {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if err := s.step(); err != nil {
			return nil, err
		}
		if err := s.checkIfDue(); err != nil {
			return nil, err
		}
		if err := s.checkpointIfDue(); err != nil {
			return nil, err
		}
	}
	if s.best != nil {
		return s.best, nil
	}
	return s.learner.Network(), nil
}

func (s *stage) step() (err error) {
	started := time.Now()
	s.learner.Step(s.schedule.rate(s.learner.Steps, s.done))
	s.timeStep(time.Since(started))
	s.done = max(s.done, s.schedule.done(s.learner.Steps, s.reserve()))
	if s.best != nil && s.learner.Steps-s.bestStep >= paperPatience {
		s.done = 1
	}
	if s.learner.Steps%lossEvery == 1 || s.done == 1 {
		if s.loss, err = s.learner.Loss(); err != nil {
			return err
		}
	}
	return s.run.Observe(s.progress())
}

// timeStep gives back the time of a step that the machine slept through, or that was suspended.
func (s *stage) timeStep(took time.Duration) {
	const shortestSleep = 30 * time.Second
	if s.stepsTimed == 0 || took < shortestSleep+10*s.stepping/time.Duration(s.stepsTimed) {
		s.stepping, s.stepsTimed = s.stepping+took, s.stepsTimed+1
		return
	}
	s.run.started, s.schedule.start = s.run.started.Add(took), s.schedule.start.Add(took)
	if !s.schedule.end.IsZero() {
		s.schedule.end = s.schedule.end.Add(took)
	}
}

// reserve is the time to keep for one more step and the last check. Parsing a word costs under half of learning it.
func (s *stage) reserve() time.Duration {
	step := s.stepping / time.Duration(s.stepsTimed)
	if s.checking > 0 || s.run.Checks == 0 && !s.schedule.paper {
		return step + s.checking
	}
	return step + step*time.Duration(conllu.CountWords(s.run.Dev))/time.Duration(2*s.learner.Words/s.learner.Steps)
}

func (s *stage) progress() Progress {
	return Progress{Step: s.learner.Steps, Words: s.learner.Words, Done: s.from + s.done*(s.to-s.from), Loss: s.loss}
}

func (s *stage) checkIfDue() (err error) {
	r := s.run
	due := int(s.done*float64(r.Checks) + 1e-9)
	reports := s.parses && due > r.checks
	chooses := s.schedule.paper && (s.learner.Steps%paperCheckEvery == 0 || s.done == 1)
	if len(r.Dev) == 0 || !reports && !chooses {
		return nil
	}
	started, network := time.Now(), s.learner.Network()
	progress := s.progress()
	if progress.Score, err = r.validate(network, s.parses); err != nil {
		return err
	}
	s.checking = time.Since(started)
	if chooses && (s.best == nil || progress.Score > s.bestScore) {
		s.best, s.bestScore, s.bestStep = network, progress.Score, s.learner.Steps
	}
	if !reports {
		return nil
	}
	if s.done == 1 && s.best != nil {
		progress.Score = s.bestScore
	}
	r.checks, progress.Check = due, due
	return r.Observe(progress)
}
