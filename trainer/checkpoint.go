package trainer

import (
	"bytes"
	"cmp"
	"time"

	"github.com/parsetune/parsetune/trainer/modelfile"
	"github.com/parsetune/parsetune/trainer/neural"
)

const checkpointSection = "checkpoint"

// Fractions are stored as whole numbers of this part.
const fractionUnit = 1e-7

func (s *stage) checkpointIfDue() error {
	r := s.run
	if r.Checkpoint == nil || s.done == 1 || time.Since(r.saved) < cmp.Or(r.CheckpointEvery, time.Minute) {
		return nil
	}
	var e modelfile.Encoder
	r.tagger.Encode(&e)
	for _, n := range []int{r.checks, int(s.done / fractionUnit), int(s.bestScore / fractionUnit), s.bestStep} {
		e.Int(n)
	}
	s.best.Encode(&e)
	s.learner.Save(&e)
	var state bytes.Buffer
	if err := modelfile.Write(&state, []modelfile.Section{{Name: checkpointSection, Data: e.Data()}}); err != nil {
		return err
	}
	r.saved = time.Now()
	return r.Checkpoint(state.Bytes())
}

// readCheckpoint reads as far as the finished tagger. The rest belongs to the first stage that then runs.
func (r *neuralRun) readCheckpoint() error {
	if r.Resume == nil {
		return nil
	}
	sections, err := modelfile.Read(r.Resume, checkpointSection)
	if err != nil {
		return err
	}
	data, _ := modelfile.Find(sections, checkpointSection)
	r.resume = modelfile.NewDecoder(data, checkpointSection)
	r.tagger = neural.DecodeNetwork(r.resume)
	return r.resume.Err()
}

func (s *stage) restore() error {
	d := s.run.resume
	if d == nil {
		return nil
	}
	s.run.resume = nil
	s.run.checks, s.done, s.bestScore, s.bestStep = d.Int(), float64(d.Int())*fractionUnit, float64(d.Int())*fractionUnit, d.Int()
	s.best = neural.DecodeNetwork(d)
	s.learner.Restore(d)
	return d.Err()
}
