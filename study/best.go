package study

import (
	"math"

	"github.com/parsetune/parsetune/analysis/score"
	"github.com/parsetune/parsetune/study/summary"
	"github.com/parsetune/parsetune/study/worker"
)

// best describes parser.model.
type best struct {
	Engine string
	Score  float64 // on the first fold's search sentences
	Final  int     // the round whose final phase trained it, or 0
	Words  int     // of a final model's training, over all its members
	// A model that was trained on those sentences too is Projected: its Score is what its training leads one to expect.
	Projected bool
}

// luck is the most points by which chance is likely to set two equally good models apart on the search sentences.
func (s *study) luck() float64 {
	if len(s.data.Folds) == 0 {
		return 0
	}
	scored := s.words(s.data.Folds[0].Search)
	if metric := s.data.Scoring.Metric; metric == score.LCM || metric == score.UCM {
		scored = len(s.data.Folds[0].Search)
	}
	const ofSeeds, ofOneWord = 0.5, 120
	return ofSeeds + ofOneWord/math.Sqrt(float64(scored))
}

// isBetter reports whether b should replace parser.model. The best of many trials is also the luckiest, so it must
// beat a final model clearly.
func (s *study) isBetter(b best) bool {
	switch old := s.state.Best; {
	case old == nil:
		return true
	case b.Final > 0 && old.Final == 0 && b.Engine == old.Engine:
		return len(s.data.Folds) == 0 || b.Score > old.Score-s.luck()
	case b.Final == 0 && old.Final > 0:
		return b.Score > old.Score+s.luck()
	case b.Projected && b.Final > old.Final && b.Engine == old.Engine && b.Words > 0:
		// Projections from ratings of different lengths do not compare, and a later round's settings are no worse.
		return 5*b.Words >= 4*old.Words
	default:
		return b.Score > old.Score
	}
}

// scoreToBeat spares workers from sending models that would be thrown away.
func (s *study) scoreToBeat() float64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.state.Best == nil {
		return worker.KeepAny
	}
	return s.state.Best.Score
}

// offer makes a result's model the study's, if it is the best so far.
func (s *study) offer(candidate best, result worker.Result) error {
	s.delivering.Lock()
	defer s.delivering.Unlock()
	if !s.isBetter(candidate) {
		return nil
	}
	return s.install(candidate, result)
}

func (s *study) install(b best, result worker.Result) error {
	if err := s.folder.write(summary.ModelFile, result.Model); err != nil {
		return err
	}
	if len(result.Predicted) > 0 && !b.Projected {
		if err := s.put(sampleRecord, result.Predicted); err != nil {
			return err
		}
	}
	return s.change(func(st *state) { st.Best = &b })
}
