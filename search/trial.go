package search

import (
	"math"

	"github.com/c-bata/goptuna"

	"github.com/parsetune/parsetune/storage"
)

// State is where a trial stands.
type State = goptuna.TrialState

// The states of a trial.
const (
	Waiting  = goptuna.TrialStateWaiting
	Running  = goptuna.TrialStateRunning
	Complete = goptuna.TrialStateComplete
	Pruned   = goptuna.TrialStatePruned
	Failed   = goptuna.TrialStateFail
)

// Outcome is how a trial ended. A pruned trial's Value is its score so far.
type Outcome = storage.Outcome

// Trial is one point, and what became of it.
type Trial struct {
	ID     int // in the store
	Number int // in its study, from 0
	Point  Point
	State  State
	Value  float64
	Reason string
	Attrs  map[string]string // read only
	Curve  []Checkpoint      // what was reported, in order
}

func trialOf(t goptuna.FrozenTrial) Trial {
	return Trial{
		ID: t.ID, Number: t.Number, Point: pointOf(t), State: t.State, Value: t.Value,
		Reason: t.UserAttrs[storage.ReasonKey], Attrs: t.UserAttrs, Curve: curveOf(t),
	}
}

// Progress is how far a trial has come. Without cross-validation there is only fold 0.
type Progress struct {
	Fold  int
	Share float64 // of the fold's training; 1 is the fold's result
}

// stepsPerFold lays the folds end to end on goptuna's one axis of steps.
const stepsPerFold = 1000

func (p Progress) step() int {
	within := stepsPerFold
	if p.Share < 1 {
		within = min(max(int(math.Round(p.Share*stepsPerFold)), 1), stepsPerFold-1)
	}
	return p.Fold*stepsPerFold + within
}

func progressAt(step int) Progress {
	return Progress{Fold: (step - 1) / stepsPerFold, Share: float64((step-1)%stepsPerFold+1) / stepsPerFold}
}
