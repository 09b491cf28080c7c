package worker

import (
	"math"
	"time"

	"github.com/parsetune/parsetune/analysis/conllu"
	"github.com/parsetune/parsetune/analysis/score"
	"github.com/parsetune/parsetune/trainer/settings"
	"github.com/parsetune/parsetune/trainer/vectors"
)

// Data is all that a study's tasks read. Each worker gets it once.
type Data struct {
	Sentences []conllu.Sentence // TRAIN, then the dev file
	Train     int               // how many of them are TRAIN
	Folds     []Fold
	Test      []conllu.Sentence
	Related   [][]conllu.Sentence
	Vectors   *vectors.Table
	Scoring   score.Options
}

// Fold is one way to validate, as indices into Data.Sentences.
type Fold struct {
	Train  []int
	Search []int // what trials are scored on
	Held   []int // kept from the search, to measure its gains
}

// Pick gives the sentences at some indices.
func (d *Data) Pick(indices []int) []conllu.Sentence {
	picked := make([]conllu.Sentence, len(indices))
	for i, index := range indices {
		picked[i] = d.Sentences[index]
	}
	return picked
}

// Values of Task.KeepAbove.
const (
	KeepAny  = -1
	KeepNone = math.MaxFloat64
)

// Task is one model to train and score.
type Task struct {
	Settings []settings.Assignment
	Members  [][]byte // if set, these models are joined into one and nothing is trained
	Fold     int
	AllData  bool // train on all of TRAIN, whatever the fold holds out
	Seed     uint64
	Steps    int
	Limit    time.Duration
	Checks   int                  // points on the learning curve
	WarmFrom *settings.Transition // similar settings whose solution to start from

	Deliverable     bool          // also train the tokeniser
	CheckpointEvery time.Duration // 0 for never
	Resume          []byte        // a checkpoint
	Report          bool          // score the held-back and test sentences too
	KeepAbove       float64       // send the model back if it scores above this

	Slots  int   // more than 1 to train on several cores
	Memory int64 // bytes
}

// Result is what a task found. Its tallies are set where the task asked for a Report.
type Result struct {
	Score      float64       // on the fold's search sentences
	Held, Test []score.Tally `json:",omitempty"`

	Steps, Words int
	Members      int
	Seconds      float64
	TrainRate    float64 // words a second, without start-up and scoring; 0 if there were too few steps to tell
	ParseRate    float64

	Model     []byte            `json:",omitempty"`
	Predicted []conllu.Sentence `json:",omitempty"` // with Model: the first of the fold's search and held-back sentences
}

// Progress is how far a task has come.
type Progress struct {
	Done  float64 // from 0 to 1
	Check int     // from 1, where Score is set
	Score float64
}

// Watcher hears from a running task. A pool's caller may leave any of its functions nil.
type Watcher struct {
	// Start is called each time that the task is handed to a worker, and may bring its Limit and Resume up to date.
	Start      func(*Task)
	Progress   func(Progress)
	Checkpoint func(state []byte)
}

func (w Watcher) tell(r report) {
	if r.Progress != nil && w.Progress != nil {
		w.Progress(*r.Progress)
	}
	if r.Checkpoint != nil && w.Checkpoint != nil {
		w.Checkpoint(r.Checkpoint)
	}
}
