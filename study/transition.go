package study

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/parsetune/parsetune/study/maltopt"
	"github.com/parsetune/parsetune/study/options"
	"github.com/parsetune/parsetune/trainer/settings"
	"github.com/parsetune/parsetune/trainer/transition/feature"
	"github.com/parsetune/parsetune/trainer/transition/maltxml"
)

var transitionEngine = &engine{
	name: settings.EngineTransition,
	start: func(*study) options.Values {
		start := settings.Default()
		start.Engine = settings.EngineTransition
		return start.Assignments()
	},
	phases: []phase{
		{name: phaseDefault, once: true, run: measureMalt},
		{name: phaseAnalysis, share: 0.5, once: true, run: chooseRoots},
		searching(settings.PhaseAlgorithm, 1.5, byProcedure(maltopt.Lab.Algorithm)),
		searching(settings.PhaseFeatures, 8, byProcedure(maltopt.Lab.Features)),
		{name: phaseFinal, run: trainFinal},
	},
}

func measureMalt(ctx context.Context, l *lab) error {
	malt := options.Values(new(settings.MaltPreset()).Assignments()).With(l.state.Identity.Scoring)
	if err := l.establish(ctx, l.measureOf(malt)); err != nil {
		return err
	}
	l.next.Settings = l.standing(l.engine).Settings // a yardstick hands nothing on
	return l.writeWinner(&l.row, malt, 0, l.confirmSeed(0, 0))
}

// chooseRoots always hands on its result: MaltParser's defaults give trees that many treebanks do not allow.
func chooseRoots(ctx context.Context, l *lab) error {
	winner, err := byProcedure(maltopt.Lab.Analysis)(ctx, l)
	if err != nil {
		return err
	}
	return l.establish(ctx, l.measureOf(winner))
}

// trialTolerance stops a trial's solver in half the time, for a few hundredths of a point.
const trialTolerance = 0.3

// byProcedure has one phase of the procedure propose settings, with each of its experiments a stored trial.
func byProcedure(propose func(maltopt.Lab, settings.Transition) settings.Transition) func(context.Context, *lab) (options.Values, error) {
	return func(ctx context.Context, l *lab) (options.Values, error) {
		var failure error
		start := settingsOf(l.incumbent).Transition
		tolerance := start.Tolerance
		start.Tolerance = max(tolerance, trialTolerance)
		winner := propose(maltopt.Lab{
			Profile: l.profile, Columns: feature.Survey(l.cfg.Data.Train.Sentences), ScoredWords: l.describeValidation().SearchWords,
			Pin: func(t settings.Transition) settings.Transition { return settingsOf(l.withTransition(t)).Transition },
			Score: func(asked []maltopt.Experiment) []float64 {
				scores := slices.Repeat([]float64{noScore}, len(asked))
				if failure == nil {
					var found []float64
					found, failure = l.try(ctx, l.experimentsOf(asked)...)
					copy(scores, found)
				}
				return scores
			},
		}, start)
		winner.Tolerance = tolerance
		return l.withTransition(winner), failure
	}
}

func (l *lab) withTransition(t settings.Transition) options.Values {
	all := settingsOf(l.incumbent)
	all.Transition = t
	return l.pinned(all.Assignments())
}

func (l *lab) experimentsOf(asked []maltopt.Experiment) (all []attempt) {
	for _, e := range asked {
		all = append(all, attempt{label: e.Label, values: l.withTransition(e.Settings), warmFrom: e.WarmFrom})
	}
	return all
}

// writeMaltFiles puts MaltParser's own two files beside a phase's option file.
func (s *study) writeMaltFiles(optionFile string, values options.Values) error {
	t, train := settingsOf(values).Transition, s.cfg.Data.Train
	if t.RootLabel == settings.RootLabelAuto && len(s.profile.RootLabels) > 0 {
		t.RootLabel = s.profile.RootLabels[0].Value
	}
	model, err := feature.Resolve(t.Features, t.Algorithm, feature.Survey(train.Sentences))
	if err != nil {
		return err
	}
	stem := strings.TrimSuffix(optionFile, ".yaml")
	features := stem + ".features.xml"
	return cmp.Or(
		s.folder.write(features, maltxml.FormatFeatures(model, train.CoNLLX)),
		s.folder.write(stem+".options.xml", maltxml.FormatOptions(t, features, train.CoNLLX)))
}
