package trainer

import (
	"context"
	"time"

	"github.com/parsetune/parsetune/analysis/conllu"
	"github.com/parsetune/parsetune/analysis/score"
	"github.com/parsetune/parsetune/trainer/modelfile"
	"github.com/parsetune/parsetune/trainer/neural"
	"github.com/parsetune/parsetune/trainer/settings"
	"github.com/parsetune/parsetune/trainer/tensor"
)

// taggerShare is the part of a job's time that a separate tagger takes.
const taggerShare = 0.25

// neuralRun is the training of one parser, after its tagger if it has one.
type neuralRun struct {
	*Job
	device  tensor.Device
	course  neural.Course
	started time.Time
	saved   time.Time
	resume  *modelfile.Decoder // nil once used

	tagger *neural.Network
	checks int
}

func (job *Job) course() neural.Course {
	course := neural.Course{Settings: job.Settings, Train: job.Train, Related: job.Related, Vectors: neural.NewVectors(job.Vectors), Seed: job.Seed}
	if len(job.Train) == 0 {
		course.Settings.Tags = settings.TagsGiven
	}
	return course
}

func trainNeural(ctx context.Context, device tensor.Device, job *Job, started time.Time) (*Model, error) {
	r := &neuralRun{Job: job, device: device, course: job.course(), started: started, saved: started}
	job.Settings = r.course.Settings
	if err := r.readCheckpoint(); err != nil {
		return nil, err
	}
	if err := r.trainTagger(ctx); err != nil {
		return nil, err
	}
	learner, err := r.course.NewParser(device, r.tagger)
	if err != nil {
		return nil, err
	}
	defer learner.Close()
	s := &stage{run: r, learner: learner, parses: true, to: 1}
	if r.tagger != nil {
		s.from = taggerShare
	}
	parser, err := s.train(ctx, r.Steps, r.Limit)
	if err != nil {
		return nil, err
	}
	model := r.model(neural.Member{Tagger: r.tagger, Parser: parser})
	model.Info.Steps, model.Info.Words = learner.Steps, learner.Words
	return model, device.Err()
}

func (r *neuralRun) trainTagger(ctx context.Context) (err error) {
	if r.tagger != nil {
		return nil
	}
	learner := r.course.NewTagger(r.device)
	if learner == nil {
		return nil
	}
	defer learner.Close()
	s := &stage{run: r, learner: learner, to: taggerShare}
	r.tagger, err = s.train(ctx, (r.Steps+1)/2, time.Duration(taggerShare*float64(r.Limit)))
	return err
}

func (r *neuralRun) model(member neural.Member) *Model {
	return &Model{settings: r.Settings, neural: r.course.Model(member)}
}

// validate scores a network on Dev: a parser by the job's metric, a tagger by its share of right tags.
func (r *neuralRun) validate(n *neural.Network, parses bool) (float64, error) {
	member := neural.Member{Tagger: n}
	if parses {
		member = neural.Member{Tagger: r.tagger, Parser: n}
	}
	parser, err := NewParser(r.model(member), r.device)
	if err != nil {
		return 0, err
	}
	defer parser.Close()
	predicted, err := parser.Predict(r.Dev)
	if err != nil || !parses {
		return tagAccuracy(r.Dev, predicted), err
	}
	return score.Percent(score.Tallies(r.Dev, predicted, r.Scoring)), nil
}

func tagAccuracy(gold, predicted []conllu.Sentence) float64 {
	right := 0
	for s := range predicted {
		for i, w := range predicted[s].Words {
			if want := &gold[s].Words[i]; w.UPOS == want.UPOS && w.XPOS == want.XPOS {
				right++
			}
		}
	}
	return 100 * float64(right) / float64(conllu.CountWords(gold))
}
