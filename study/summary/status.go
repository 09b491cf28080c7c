// Package summary holds a study's results as plain data. Scores are percentages, and nil where there is none.
package summary

import (
	"time"

	"github.com/parsetune/parsetune/analysis/score"
)

// State says whether a study is at work.
type State string

// The states of a study.
const (
	Running State = "running"
	Stopped State = "stopped" // the same command resumes it
	Done    State = "done"
)

// Status is where a study stands. It is the content of status.json, and what tune and status print as JSON.
type Status struct {
	Version int       `json:"version"`
	State   State     `json:"state"`
	Reason  string    `json:"reason,omitempty"` // why it stopped
	Updated time.Time `json:"updated"`
	Host    string    `json:"host"` // the coordinator's
	Device  string    `json:"device"`
	Model   string    `json:"model"`  // the best model so far; empty until there is one
	Metric  string    `json:"metric"` // what the scores called LAS measure: las, uas, lcm or ucm

	BudgetSeconds float64 `json:"budget_seconds"`
	SpentSeconds  float64 `json:"spent_seconds"`

	Phases    []Phase    `json:"phases"`            // the finished ones, in order
	Current   *Current   `json:"current,omitempty"` // the unfinished one
	Best      *float64   `json:"best"`              // of Model, on the sentences that the search sees
	Delivered *Delivered `json:"delivered,omitempty"`
}

// Phase is one row of the table of gains.
type Phase struct {
	Engine  string  `json:"engine"`
	Name    string  `json:"name"`
	Round   int     `json:"round"` // 1, and one more each time that a larger budget continued the study
	Trials  int     `json:"trials"`
	Seconds float64 `json:"seconds"`

	// LAS rates the settings that the phase hands on, on validation sentences that the search never saw.
	LAS *float64 `json:"las"`
	// Gain is the phase's winner less the previous phase's, with its 95% interval.
	Gain     *float64 `json:"gain"`
	GainLow  *float64 `json:"gain_low"`
	GainHigh *float64 `json:"gain_high"`
	TestLAS  *float64 `json:"test_las"`

	Seeds    int      `json:"seeds"`          // how many seeds LAS and Gain rest on
	Words    int      `json:"training_words"` // the training that each of those models had; 0 for the transition engine
	Rejected bool     `json:"rejected"`       // the winner did not hold up, so the earlier settings were kept
	Note     string   `json:"note,omitempty"` // such as "not affordable"
	Changes  []Change `json:"changes,omitempty"`
	Options  string   `json:"options,omitempty"` // the name of its option file in the study's folder
}

// Reliable reports whether the phase's gain is above zero with its whole interval.
func (p Phase) Reliable() bool { return p.GainLow != nil && *p.GainLow > 0 }

// Change is a setting that a phase changed.
type Change struct {
	Key  string `json:"key"`
	From string `json:"from"`
	To   string `json:"to"`
}

// Current is the phase at work.
type Current struct {
	Engine  string     `json:"engine"`
	Name    string     `json:"name"`
	Trials  int        `json:"trials"` // finished so far
	Running []Activity `json:"running"`
}

// Activity is one training in progress.
type Activity struct {
	Name  string   `json:"name"`
	Done  float64  `json:"done"` // from 0 to 1
	Score *float64 `json:"score"`
}

// Delivered describes the model that a finished study leaves.
type Delivered struct {
	Engine         string   `json:"engine"`
	Members        int      `json:"members"` // more than 1 for an ensemble
	LAS            *float64 `json:"las"`     // nil where it was trained on the validation sentences too
	TestLAS        *float64 `json:"test_las"`
	WordsPerSecond float64  `json:"words_per_s"` // parsing, on one core or one GPU stream

	// Tuning is what the tuned settings gain over the starting ones, where final models were trained with both.
	Tuning *score.Gain `json:"tuning,omitempty"`
	Single *Single     `json:"single,omitempty"`
	Rival  *Rival      `json:"rival,omitempty"`
}

// Single is an ensemble's best member, and what the ensemble gains over it.
type Single struct {
	LAS            *float64 `json:"las"`
	TestLAS        *float64 `json:"test_las"`
	WordsPerSecond float64  `json:"words_per_s"`
	Gain           *float64 `json:"gain"`
	GainLow        *float64 `json:"gain_low"`
	GainHigh       *float64 `json:"gain_high"`
}

// Rival is the final model of the engine that was not delivered.
type Rival struct {
	Engine         string   `json:"engine"`
	LAS            *float64 `json:"las"`
	TestLAS        *float64 `json:"test_las"`
	WordsPerSecond float64  `json:"words_per_s"`
}
