package trainer

import (
	"testing"
	"time"
)

func TestASleepTakesNoTimeFromATraining(t *testing.T) {
	const sleep = 9 * time.Hour
	began := time.Now().Add(-sleep - time.Minute)
	s := &stage{run: &neuralRun{started: began}, schedule: schedule{steps: 1 << 30, start: began, end: began.Add(4 * time.Minute)}}
	s.timeStep(time.Second)
	s.timeStep(sleep)
	if done := s.schedule.done(1, 0); done < 0.25 || done > 0.5 || s.stepping != time.Second {
		t.Errorf("after one minute of four, %.2f is done, and steps have taken %v", done, s.stepping)
	}
}
