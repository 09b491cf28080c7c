package summary

import (
	"github.com/parsetune/parsetune/analysis"
	"github.com/parsetune/parsetune/analysis/conllu"
	"github.com/parsetune/parsetune/analysis/score"
	"github.com/parsetune/parsetune/trainer/settings"
)

// Study is all that a report draws. It is the content of summary.json, which is rewritten after each phase.
type Study struct {
	Status

	Name       string     `json:"name"`    // of the study's folder
	Command    []string   `json:"command"` // that repeats the run
	Seed       uint64     `json:"seed"`
	Inputs     []Input    `json:"inputs"`
	Validation Validation `json:"validation"`
	Decisions  []Decision `json:"decisions"` // what was decided from the treebank's profile
	Trials     []Trial    `json:"trials"`

	Profile     analysis.Profile `json:"profile"`
	Scoring     score.Options    `json:"scoring"`
	Importances []Importance     `json:"importances"` // of the phases that had enough trials to tell
	Sample      *Sample          `json:"sample,omitempty"`
}

// Input is a file that the study read.
type Input struct {
	Role      string `json:"role"` // train, dev, test, related or vectors
	Path      string `json:"path"`
	Sentences int    `json:"sentences"`
	Words     int    `json:"words"`
}

// Validation says how models were compared.
type Validation struct {
	Kind        string `json:"kind"` // dev, split, cv or none
	Reason      string `json:"reason"`
	SearchWords int    `json:"search_words"` // what trials are scored on
	HeldWords   int    `json:"held_words"`   // kept from the search, for the table of gains
}

// Decision is a starting setting with its reason in plain words.
type Decision struct {
	Setting string `json:"setting"`
	Reason  string `json:"reason"`
}

// TrialState is how a trial ended.
type TrialState string

// The ends of a trial.
const (
	Complete TrialState = "complete"
	Pruned   TrialState = "pruned"
	Failed   TrialState = "failed"
)

// Trial is one finished experiment of a searching phase.
type Trial struct {
	Engine  string     `json:"engine"`
	Phase   string     `json:"phase"`
	Round   int        `json:"round"`
	Number  int        `json:"number"` // within its phase, from 0, which is the previous phase's winner
	State   TrialState `json:"state"`
	Reason  string     `json:"reason,omitempty"` // why it was pruned or failed
	Score   *float64   `json:"score"`
	Seconds float64    `json:"seconds"`
	Steps   int        `json:"steps"`
	Seed    uint64     `json:"seed"`

	Experiment string                `json:"experiment,omitempty"` // what it tried, where Params do not say
	Params     []settings.Assignment `json:"params"`               // the searched keys only
	Curve      []Point               `json:"curve"`                // on its first fold
}

// Importance is a setting's share, from 0 to 1, of the differences between one phase's trials.
type Importance struct {
	Engine string  `json:"engine"`
	Phase  string  `json:"phase"`
	Round  int     `json:"round"`
	Key    string  `json:"key"`
	Share  float64 `json:"share"`
}

// Point is a validation score in the course of a training.
type Point struct {
	Words int     `json:"words"`
	Score float64 `json:"score"`
}

// Sample is validation sentences as annotated and as parsed by the best model that was not trained on them.
// It never holds test data.
type Sample struct {
	Gold      []conllu.Sentence `json:"gold"`
	Predicted []conllu.Sentence `json:"predicted"`
	Unseen    []string          `json:"unseen"` // the forms in Gold that the model's training sentences lack
}
