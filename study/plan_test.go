package study

import (
	"errors"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/parsetune/parsetune/analysis/conllu"
	"github.com/parsetune/parsetune/analysis/fault"
	"github.com/parsetune/parsetune/analysis/sample"
	"github.com/parsetune/parsetune/study/options"
	"github.com/parsetune/parsetune/study/summary"
	"github.com/parsetune/parsetune/study/worker"
	"github.com/parsetune/parsetune/trainer/settings"
)

func TestEveryBudgetIsKeptAndUsed(t *testing.T) {
	// A machine that could train a model in full would rightly end sooner.
	words := 0.8 * float64(settings.EnoughWords(conllu.CountWords(sample.Train())))
	for _, budget := range []time.Duration{time.Minute, time.Hour, 48 * time.Hour} {
		synctest.Test(t, func(t *testing.T) {
			started := time.Now()
			status := mustRun(t, simulate(words/budget.Seconds()).config(t, budget))
			if took := time.Since(started); took > budget || took < budget*9/10 || status.State != summary.Done {
				t.Errorf("a budget of %v was %s after %v", budget, status.State, took)
			}
			if row(t, status, "architecture").Trials < 4 || row(t, status, "dropout").Trials < 4 || status.Delivered == nil {
				t.Errorf("a budget of %v gave %+v", budget, status)
			}
			if paper := row(t, status, "default"); paper.LAS != nil || paper.Note != noteUnaffordable || row(t, status, "analysis").Gain != nil {
				t.Errorf("a gain is counted from a half-trained yardstick: %+v", status.Phases)
			}
		})
	}
}

func TestAMachineThatSlowsDownStillDeliversInTime(t *testing.T) {
	for _, after := range []time.Duration{30 * time.Second, 4 * time.Minute, 15 * time.Minute} {
		synctest.Test(t, func(t *testing.T) {
			m, started := simulate(0), time.Now()
			m.speed = func() float64 {
				if time.Since(started) > after {
					return 2000
				}
				return 8000
			}
			if status := mustRun(t, m.config(t, 20*time.Minute)); time.Since(started) > 20*time.Minute || status.Delivered == nil {
				t.Errorf("slowed after %v, it took %v and delivered %v", after, time.Since(started), status.Delivered)
			}
		})
	}
}

func TestAMemberThatASlowdownCutShortIsLeftOutOfTheEnsemble(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m, slowed := simulate(20_000), new(atomic.Bool)
		m.speed = func() float64 {
			if slowed.Load() {
				return 1000
			}
			return 20_000
		}
		cfg := m.config(t, 8*time.Minute)
		cfg.Data.Dev = nil
		cfg.Watch = func(s summary.Status) {
			if s.Current != nil && slices.ContainsFunc(s.Current.Running, func(a summary.Activity) bool { return strings.HasPrefix(a.Name, "model 4") }) {
				slowed.Store(true)
			}
		}
		if status := mustRun(t, cfg); !slowed.Load() || status.Delivered.Members != 2 {
			t.Errorf("delivered %+v", status.Delivered)
		}
	})
}

func TestASlowStartIsNotTakenForASlowMachine(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := simulate(10_000)
		m.setUp = 10 * time.Second
		cfg := m.config(t, 30*time.Minute)
		cfg.StopAfter = "architecture"
		if got := row(t, mustRun(t, cfg), "architecture"); got.Trials < 4 || got.Words < 100_000 {
			t.Errorf("got %+v", got)
		}
	})
}

func TestARichBudgetAffordsTheYardstickAndFoldsAndEndsEarly(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m, started := simulate(1e6), time.Now()
		cfg := m.config(t, time.Hour)
		cfg.Data.Dev, cfg.Trials = nil, 8
		status := mustRun(t, cfg)
		if row(t, status, "default").LAS == nil || row(t, status, "analysis").Gain == nil || time.Since(started) > 30*time.Minute {
			t.Errorf("after %v: %+v", time.Since(started), status.Phases)
		}
		if results, _ := summary.Read(cfg.Dir); results.Validation.Kind != "cv" || !slices.ContainsFunc(m.done, func(t worker.Task) bool { return t.Fold == 4 }) {
			t.Errorf("validation is %+v", results.Validation)
		}
		if final := row(t, status, "final"); final.LAS != nil || final.Gain != nil || status.Delivered.Members != maxMembers {
			t.Errorf("a model trained on its validation data was scored on it: %+v, %+v", final, status.Delivered)
		}
	})
}

func TestAShortBudgetSplitsThenOnlyTrainsThenNamesTheMinimum(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cfg := simulate(10_000).config(t, 5*time.Minute)
		cfg.Data.Dev = nil
		if note := mustRun(t, cfg).StandIn(); !strings.Contains(note, "words of training, where the parser had") {
			t.Errorf("a short training's score is explained as %q", note)
		}
		if results, _ := summary.Read(cfg.Dir); results.Validation.Kind != "split" || !strings.Contains(results.Validation.Reason, "cannot pay") {
			t.Errorf("validation is %+v", results.Validation)
		}

		cfg = simulate(100).config(t, time.Minute)
		cfg.Started = time.Now()
		_, err := Run(t.Context(), cfg)
		refusal, ok := errors.AsType[*fault.Error](err)
		if !ok {
			t.Fatalf("got %v", err)
		}
		cfg.Budget, _ = time.ParseDuration(regexp.MustCompile(`--budget (\S+)`).FindStringSubmatch(refusal.Remedy)[1])
		if status := mustRun(t, cfg); row(t, status, "dropout").Note != noteUnaffordable || status.Delivered == nil {
			t.Errorf("the minimum of %v gave %+v", cfg.Budget, status)
		}
	})
}

func TestTooLittleDataClaimsNoGain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cfg := simulate(10_000).config(t, time.Hour)
		cfg.Data = Data{Train: treebank(cfg.Data.Train.Sentences[:10])}
		status := mustRun(t, cfg)
		if status.Delivered == nil || slices.ContainsFunc(status.Phases, func(p summary.Phase) bool { return p.LAS != nil || p.Gain != nil }) {
			t.Errorf("got %+v", status)
		}
	})
}

func TestShortTrialsDoNotChooseForALongTraining(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := simulate(10_000)
		m.effect = func(s settings.Settings) float64 { return -40 * s.Neural.Dropout } // as it seems in a short trial
		status := mustRun(t, m.config(t, 10*time.Minute))
		start, _ := settings.Start(m.profile)
		hedged := false
		for _, task := range m.done {
			dropout := settingsOf(task.Settings).Neural.Dropout
			if dropout < start.Neural.Dropout-0.1 {
				t.Errorf("a dropout of %v was tried", dropout)
			}
			hedged = hedged || task.Deliverable && slices.Equal(task.Settings, start.Assignments())
		}
		if !hedged {
			t.Error("no final model kept the starting settings")
		}
		if gain := status.Delivered.Tuning; gain == nil || gain.Points <= 0 || !strings.HasPrefix(status.TuningVerdict(), "Trained in full") {
			t.Errorf("at full length the settings gain %+v", gain)
		}

		cfg := m.config(t, 10*time.Minute)
		cfg.Single = true
		if status = mustRun(t, cfg); status.Delivered.Tuning != nil || !strings.Contains(status.TuningVerdict(), "may be smaller") {
			t.Errorf("one final model compares nothing, yet: %q", status.TuningVerdict())
		}
	})
}

func TestADearWinnerStillLeavesTheNextPhaseItsTrials(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := simulate(30_000)
		m.slots = make(chan struct{}, 1)
		m.effect = func(s settings.Settings) float64 { return float64(s.Neural.Hidden+s.Neural.CharHidden)/8 - 40 }
		cfg := m.config(t, 30*time.Minute)
		cfg.StopAfter = "dropout"
		status := mustRun(t, cfg)
		if first, second := row(t, status, "architecture"), row(t, status, "dropout"); len(first.Changes) == 0 || second.Trials < 4 {
			t.Errorf("%+v, then %+v", first, second)
		}
	})
}

func TestAPrunedTrialCountsItsTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := simulate(300_000)
		m.effect = func(s settings.Settings) float64 { return -100 * s.Neural.CharDropout }
		cfg := m.config(t, 5*time.Minute)
		cfg.StopAfter, cfg.Trials = "dropout", 12
		mustRun(t, cfg)
		results, _ := summary.Read(cfg.Dir)
		pruned := slices.DeleteFunc(results.Trials, func(t summary.Trial) bool { return t.State != summary.Pruned })
		if len(pruned) == 0 || slices.ContainsFunc(pruned, func(t summary.Trial) bool { return t.Seconds == 0 }) {
			t.Errorf("pruned: %+v", pruned)
		}
	})
}

func TestAStarvedFinalTrainingKeepsMostOfTheBudget(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const budget = 2 * time.Minute
		large := slices.Repeat(sample.Train(), 20)
		m := simulate(0.8 * float64(settings.EnoughWords(conllu.CountWords(large))) / budget.Seconds())
		m.slots = make(chan struct{}, 1)
		cfg := m.config(t, budget)
		cfg.Data.Train = treebank(large)
		status := mustRun(t, cfg)
		if share := row(t, status, "final").Seconds / budget.Seconds(); share < 0.75 || row(t, status, "dropout").Trials < fewestTrials {
			t.Errorf("it got %.2f of it: %+v", share, status.Phases)
		}

		// Trials of one pass are not worth a sixth of the time, unless the user asks for some.
		for _, trials := range []int{0, 2} {
			m.speed = func() float64 { return 100 * float64(conllu.CountWords(large)) / budget.Seconds() }
			cfg.Dir, cfg.Trials = t.TempDir(), trials
			status = mustRun(t, cfg)
			if share := row(t, status, "final").Seconds / budget.Seconds(); row(t, status, "dropout").Trials != trials || trials == 0 && share < 0.9 {
				t.Errorf("with --trials %d it got %.2f of it: %+v", trials, share, status.Phases)
			}
		}
	})
}

// claims counts the dropout phases that claim a gain, where leaving the starting dropout is truly worth so many points.
func claims(t *testing.T, phases int, worth float64) (claimed int) {
	for seed := range phases {
		synctest.Test(t, func(t *testing.T) {
			m := simulate(400_000)
			m.effect = func(s settings.Settings) float64 {
				if s.Neural.Dropout != 0.123 {
					return worth
				}
				return 0
			}
			cfg := m.config(t, 30*time.Second)
			cfg.Seed, cfg.Trials, cfg.StopAfter, cfg.Say = new(uint64(seed)), 5, "dropout", func(string) {}
			cfg.Data.Dev = treebank(slices.Concat(cfg.Data.Train.Sentences, cfg.Data.Dev.Sentences)) // a dev file of a usual size
			cfg.Options.Chosen = options.Values{{Key: "dropout", Value: "0.123"}}
			if row(t, mustRun(t, cfg), "dropout").Reliable() {
				claimed++
			}
		})
	}
	return claimed
}

func TestGainsAreClaimedOnlyWhereTheyAreReal(t *testing.T) {
	phases := 10
	if os.Getenv("PARSETUNE_TEST_LONG") != "" {
		phases = 200
	}
	imagined, found := claims(t, phases, 0), claims(t, phases, 2)
	t.Logf("of %d phases, %d claim a gain that is not there, and %d find one of 2 points", phases, imagined, found)
	if imagined > max(1, phases/20) || found < phases*8/10 {
		t.Fail()
	}
}

func TestTheMoreAccurateEngineIsDelivered(t *testing.T) {
	for _, hasDev := range []bool{true, false} {
		// The first beats every short neural trial by far, but not the final training.
		for lead, want := range map[float64]string{3: settings.EngineNeural, 25: settings.EngineTransition} {
			synctest.Test(t, func(t *testing.T) {
				m := simulate(10_000)
				m.early = 18
				m.effect = func(s settings.Settings) float64 {
					if s.Engine == settings.EngineTransition {
						return lead
					}
					return 0
				}
				cfg := m.config(t, 10*time.Minute)
				if cfg.Options, cfg.Trials = (options.File{}), 3; !hasDev {
					cfg.Data.Dev = nil
				}
				if d := mustRun(t, cfg).Delivered; d == nil || d.Engine != want || d.Rival == nil {
					t.Errorf("with a dev file: %t; want %s, got %+v", hasDev, want, d)
				}
			})
		}
	}
}
