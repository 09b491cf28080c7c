package trainer

import (
	"context"
	"time"

	"github.com/parsetune/parsetune/trainer/settings"
	"github.com/parsetune/parsetune/trainer/tensor"
)

// Rate is a measured training speed.
type Rate struct {
	Steps, Words int
	Started      time.Time
	Time         time.Duration
}

// warmUpSteps let a device find how much memory a step needs.
const warmUpSteps = 2

// Speed times whole steps of a job's neural parser, with no separate tagger. After warming up it runs job.Steps,
// or for atMost, whichever is less; either may be 0 for no limit.
func Speed(ctx context.Context, device tensor.Device, job Job, atMost time.Duration) (Rate, error) {
	course := job.course()
	if course.Settings.Neural.Tagging == settings.TaggingPipeline {
		course.Settings.Tags = settings.TagsGiven
	}
	learner, err := course.NewParser(device, nil)
	if err != nil {
		return Rate{}, err
	}
	defer learner.Close()
	for range warmUpSteps {
		learner.Step(1)
	}
	if _, err := learner.Loss(); err != nil {
		return Rate{}, err
	}
	started, warm := time.Now(), learner.Words
	steps := 0
	for more := true; more; more = steps != job.Steps && (atMost == 0 || time.Since(started) < atMost) {
		if err := ctx.Err(); err != nil {
			return Rate{}, err
		}
		learner.Step(1)
		steps++
	}
	_, err = learner.Loss()
	return Rate{steps, learner.Words - warm, started, time.Since(started)}, err
}
