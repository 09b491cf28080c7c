package study

import (
	"context"

	"github.com/parsetune/parsetune/study/options"
	"github.com/parsetune/parsetune/trainer/settings"
)

var neuralEngine = &engine{name: settings.EngineNeural}

func init() { // the phases refer back to their engine
	neuralEngine.start = func(s *study) options.Values {
		start, _ := settings.Start(s.taught)
		return start.Assignments()
	}
	neuralEngine.phases = []phase{
		{name: phaseDefault, once: true, run: measurePaper},
		{name: phaseAnalysis, once: true, run: measureStart},
		searching(settings.PhaseArchitecture, 1, sampleSpace),
		searching(settings.PhaseDropout, 1, sampleSpace),
		{name: phaseFinal, run: trainFinal},
	}
}

// measurePaper gives the yardstick, but only where it can be trained to near convergence: a gain over a
// half-trained model would be no gain.
func measurePaper(ctx context.Context, l *lab) error {
	if l.allowance.PaperWords == 0 {
		l.row.Note = noteUnaffordable
		return nil
	}
	paper := l.paperRuns(l.allowance, l.allowance.PaperWords)
	if err := l.establish(ctx, paper); err != nil {
		return err
	}
	l.next.Settings = l.standing(l.engine).Settings // a yardstick hands nothing on
	return l.writeWinner(&l.row, paper.Settings, l.stepsFor(paper.Settings, paper.Words), l.confirmSeed(0, 0))
}

func (s *study) paperSettings() options.Values {
	paper, _ := settings.Preset("paper")
	return options.Values(paper.Assignments()).With(s.state.Identity.Scoring)
}

// paperRuns spends no more than one wave of runs on the yardstick, unless the user asks for seeds.
func (s *study) paperRuns(a allowance, words int) measure {
	paper := s.paperSettings()
	slots := max(1, s.slots(paper))
	m := measure{Settings: paper, Words: words, Folds: min(a.Folds, slots), Seeds: s.cfg.Seeds}
	if m.Seeds == 0 {
		m.Seeds = clamp(slots/m.Folds, 1, maxSeeds)
	}
	return m
}

func measureStart(ctx context.Context, l *lab) error {
	if l.allowance.ConfirmWords == 0 {
		l.row.Note = noteUnaffordable
		return nil
	}
	return l.establish(ctx, l.measureOf(l.incumbent))
}
