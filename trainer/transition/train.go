// Package transition is a greedy transition-based parser with a linear SVM, after MaltParser (Nivre et al. 2006).
package transition

import (
	"context"
	"fmt"
	"time"

	"github.com/parsetune/parsetune/analysis/conllu"
	"github.com/parsetune/parsetune/analysis/fault"
	"github.com/parsetune/parsetune/trainer/settings"
	"github.com/parsetune/parsetune/trainer/transition/feature"
	"github.com/parsetune/parsetune/trainer/transition/lift"
	"github.com/parsetune/parsetune/trainer/transition/linear"
	"github.com/parsetune/parsetune/trainer/transition/svm"
	"github.com/parsetune/parsetune/trainer/transition/system"
)

// Job is one training.
type Job struct {
	Settings    settings.Transition
	PredictTags bool // the model reads word forms only, and brings its own tagger
	Sentences   []conllu.Sentence
	Seed        uint64
	// WarmFrom, unless nil, is similar settings whose solution the solver starts from. The model differs within the
	// tolerance, and comes two or three times sooner once Cache holds that solution.
	WarmFrom *settings.Transition
	// Deadline, unless zero, ends the solver early. The model is then usable, but not converged.
	Deadline time.Time
	Cache    *Cache // may be nil
}

// maxWeights bounds the solver's memory at 8 GB.
const maxWeights = 1 << 31

// Train learns a parser from the sentences that have trees. Without a deadline, the same job always gives the same model.
func Train(ctx context.Context, job Job) (*Model, error) {
	if job.Cache == nil {
		job.Cache = NewCache(0)
	}
	bank, err := job.treebank(ctx)
	if err != nil {
		return nil, err
	}
	t, err := job.prepare(job.Settings, bank)
	if err != nil {
		return nil, err
	}
	release, err := job.Cache.reserve(ctx, t.bytes())
	if err != nil {
		return nil, err
	}
	defer release()
	start, err := job.warmStart(ctx, t)
	if err != nil {
		return nil, err
	}
	solution, err := job.solve(ctx, t, start)
	if err != nil {
		return nil, err
	}
	if start == nil && !job.late() {
		_, _ = cached(job.Cache, job.dualsKey(t), func() (*svm.Duals, error) { return solution.Duals, nil })
	}
	t.model.classifier = linear.NewClassifier(weightsOf(solution, t.columns, len(t.run.classes), float32(t.settings.Cost)))
	return t.model, nil
}

func (job Job) late() bool { return !job.Deadline.IsZero() && time.Now().After(job.Deadline) }

// training is a model that lacks only its weights, with the instances to learn them from.
type training struct {
	settings settings.Transition
	model    *Model
	bank     *treebank
	runKey   string
	run      *oracleRun
	columns  []*column // once it is being solved
}

// bytes estimates the memory for the columns, the instances and the weights.
func (t *training) bytes() int64 { return 16 * int64(len(t.run.steps)) * int64(len(t.model.features)) }

func (job Job) prepare(s settings.Transition, bank *treebank) (*training, error) {
	m, err := newModel(s, bank)
	if err != nil {
		return nil, err
	}
	moves := m.moves
	moves.EnforceTree, moves.SingleRoot = false, false
	t := &training{settings: s, model: m, bank: bank, runKey: fmt.Sprint(bank.key, moves, m.lifting)}
	if t.run, err = cached(job.Cache, t.runKey, func() (*oracleRun, error) { return runOracle(bank.trees, moves, m.lifting) }); err != nil {
		return nil, err
	}
	m.inventory = t.run.inventory
	return t, nil
}

func (job Job) extract(ctx context.Context, t *training) (err error) {
	t.columns = make([]*column, len(t.model.features))
	for i, source := range t.model.features {
		t.columns[i], err = cached(job.Cache, t.runKey+source, func() (*column, error) {
			program, err := feature.Compile(feature.Model{source}, t.settings.Algorithm)
			if err != nil {
				return nil, err
			}
			return extractColumn(program, t.run, t.bank.trees), ctx.Err()
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func newModel(s settings.Transition, bank *treebank) (m *Model, err error) {
	m = &Model{
		moves: system.Options{
			Algorithm: s.Algorithm, AllowRoot: s.AllowRoot, AllowReduce: s.AllowReduce, AllowShift: s.AllowShift,
			EnforceTree: s.EnforceTree, SingleRoot: s.SingleRoot && bank.singleRoot,
		},
		lifting:  lift.Options{Marking: s.Marking, CoveredRoot: s.CoveredRoot},
		leftover: bank.leftover, tagger: bank.tagger,
	}
	if s.RootLabel != settings.RootLabelAuto {
		m.leftover.root = s.RootLabel
	}
	if m.features, err = feature.Resolve(s.Features, s.Algorithm, bank.columns); err != nil {
		return nil, err
	}
	m.program, err = feature.Compile(m.features, s.Algorithm)
	return m, err
}

func (job Job) dualsKey(t *training) string {
	return fmt.Sprint(t.runKey, t.model.features, t.settings.Cost, t.settings.Tolerance, job.Seed)
}

// warmStart solves WarmFrom cold, unless that has been done. So the result never depends on what the cache holds.
func (job Job) warmStart(ctx context.Context, t *training) (*svm.Duals, error) {
	if job.WarmFrom == nil {
		return nil, nil
	}
	from, err := job.prepare(*job.WarmFrom, t.bank)
	if err != nil || from.runKey != t.runKey {
		return nil, err
	}
	return cached(job.Cache, job.dualsKey(from), func() (*svm.Duals, error) {
		solution, err := job.solve(ctx, from, nil)
		if err != nil {
			return nil, err
		}
		return solution.Duals, nil
	})
}

func (job Job) solve(ctx context.Context, t *training, start *svm.Duals) (*svm.Solution, error) {
	if err := job.extract(ctx, t); err != nil {
		return nil, err
	}
	problem := newProblem(t.run, t.columns)
	if weights := int64(problem.Features) * int64(linear.Width(problem.Classes)); weights > maxWeights {
		return nil, &fault.Error{Remedy: "use fewer features or labels, or --engine neural",
			Cause: fmt.Sprintf("%d feature values for %d kinds of move need %d GB, and the limit is %d",
				problem.Features, problem.Classes, weights>>28, maxWeights>>28)}
	}
	return svm.Solve(ctx, problem, svm.Options{
		C: float32(t.settings.Cost), Tolerance: float32(t.settings.Tolerance), Seed: job.Seed, Warm: start, Deadline: job.Deadline,
	})
}
