package search_test

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/c-bata/goptuna"

	"github.com/parsetune/parsetune/search"
	"github.com/parsetune/parsetune/storage"
)

func newStore(t testing.TB) *storage.Store {
	store := must(storage.Open(filepath.Join(t.TempDir(), "study.db")))
	t.Cleanup(func() { store.Close() })
	return store
}

func open(t testing.TB, o search.Options) *search.Search {
	return must(search.Open(newStore(t), "test", o))
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func complete(score float64) search.Outcome {
	return search.Outcome{State: search.Complete, Value: score}
}

func run(t testing.TB, s *search.Search, trials int, score func(search.Point) float64) (points []search.Point) {
	t.Helper()
	for range trials {
		trial := must(s.Ask())
		check(t, s.Tell(trial, complete(score(trial.Point))))
		points = append(points, trial.Point)
	}
	return points
}

var mixed = search.Space{
	search.Float("rate", 0.001, 0.1).Log(),
	search.Int("batch", 250, 2000, 1).Log(),
	search.Int("hidden", 96, 384, 32),
	search.Float("dropout", 0, 0.6),
	search.Choice("letters", "lstm", "none"),
	search.Int("width", 64, 192, 32).When(func(p search.Point) bool { return p["letters"] == "lstm" }),
}

// peak is 0 at its best, and depends most on the rate.
func peak(p search.Point) float64 {
	return -math.Pow(math.Log(number(p, "rate")/0.004), 2) - 10*math.Pow(number(p, "dropout")-0.4, 2)
}

func TestProposalsStayInTheSpace(t *testing.T) {
	s := open(t, search.Options{Space: mixed})
	sawTop := false
	for _, p := range run(t, s, 30, func(p search.Point) float64 { return peak(p) + number(p, "hidden")/100 }) {
		rate, batch, hidden := number(p, "rate"), number(p, "batch"), number(p, "hidden")
		_, hasWidth := p["width"]
		if rate < 0.001 || rate > 0.1 || len(p["rate"]) > len("0.00123") || batch < 250 || batch > 2000 || batch != math.Trunc(batch) ||
			hidden < 96 || hidden > 384 || math.Mod(hidden, 32) != 0 || hasWidth != (p["letters"] == "lstm") {
			t.Errorf("proposed %v", p)
		}
		sawTop = sawTop || hidden == 384
	}
	if !sawTop {
		t.Error("the top of a stepped range was never tried, though it is best")
	}
}

func TestQueuedPointsAreExact(t *testing.T) {
	points := []search.Point{
		{"rate": "0.00123456", "batch": "2000", "hidden": "384", "dropout": "0", "letters": "lstm", "width": "192"},
		{"rate": "0", "batch": "5000", "hidden": "400", "dropout": "0.9", "letters": "attention"}, // outside every range
	}
	s := open(t, search.Options{Space: mixed, First: points[0]})
	check(t, s.Enqueue(points[1]))
	run(t, s, 8, func(p search.Point) float64 { return number(p, "dropout") })
	for i, trial := range must(s.Trials())[:2] {
		if !maps.Equal(trial.Point, points[i]) {
			t.Errorf("trial %d is %v, want %v", i, trial.Point, points[i])
		}
	}
	for _, bad := range []search.Point{{"colour": "red"}, {"hidden": "1.5"}, {"rate": "NaN"}} {
		if s.Enqueue(bad) == nil {
			t.Errorf("%v was queued", bad)
		}
	}
}

func TestImpossibleSpacesAreRefused(t *testing.T) {
	for _, space := range []search.Space{
		{search.Float("a", 1, 0)}, {search.Float("a", 0, 1).Log()}, {search.Choice("a")}, {search.Float("a", 0, math.NaN())},
		{search.Int("a", 0, 1, 1), search.Choice("a", "x")},
	} {
		if _, err := search.Open(newStore(t), "test", search.Options{Space: space}); err == nil {
			t.Errorf("%v was accepted", space)
		}
	}
}

func TestDegenerateSearches(t *testing.T) {
	for name, space := range map[string]search.Space{
		"empty":        nil,
		"single value": {search.Float("a", 1, 1), search.Int("b", 2, 3, 5), search.Choice("c", "x")},
		"flat":         mixed,
	} {
		t.Run(name, func(t *testing.T) {
			s := open(t, search.Options{Space: space})
			if _, err := s.Best(); !errors.Is(err, goptuna.ErrNoCompletedTrials) {
				t.Errorf("Best of nothing: %v", err)
			}
			run(t, s, 5, func(search.Point) float64 { return math.NaN() })
			run(t, s, 5, func(search.Point) float64 { return 7 })
			if best := must(s.Best()); best.Value != 7 {
				t.Errorf("the best is %+v", best)
			}
			must(s.Importances())
		})
	}
}

func TestResumingChangesNoProposal(t *testing.T) {
	o := search.Options{Space: mixed, Seed: 3, First: search.Point{"rate": "0.01", "letters": "none"}}
	want := run(t, open(t, o), 12, peak)

	store := newStore(t)
	var got []search.Point
	for range 12 {
		s := must(search.Open(store, "test", o))
		got = append(got, run(t, s, 1, peak)...)
		interrupted := must(s.Ask())
		must(s.Report(interrupted, search.Progress{Share: 0.5}, 1))
	}
	if !slices.EqualFunc(got, want, maps.Equal) {
		t.Errorf("with interruptions: %v\nwithout: %v", got, want)
	}
	o.Seed++
	if other := run(t, open(t, o), 12, peak); maps.Equal(other[11], want[11]) {
		t.Error("another seed gave the same trial")
	}
}

func TestRangesMayChangeOnResuming(t *testing.T) {
	store := newStore(t)
	run(t, must(search.Open(store, "test", search.Options{Space: mixed})), 8, peak)
	edited := search.Space{search.Float("rate", 0.02, 0.05), search.Float("dropout", 0.1, 0.2), search.Choice("letters", "new", "none")}
	for _, p := range run(t, must(search.Open(store, "test", search.Options{Space: edited})), 5, peak) {
		if len(p) != 3 || number(p, "rate") < 0.02 || number(p, "dropout") > 0.2 || p["letters"] == "lstm" {
			t.Errorf("proposed %v", p)
		}
	}
}

func TestParallelWorkersGetDifferentPoints(t *testing.T) {
	small := search.Space{search.Choice("a", "x", "y", "z"), search.Int("b", 1, 4, 1), search.Choice("c", "on", "off")}
	for _, finished := range []int{0, 8} {
		s := open(t, search.Options{Space: small})
		points := run(t, s, finished, func(p search.Point) float64 { return number(p, "b") })
		asked := make([]search.Point, 24-finished)
		var workers sync.WaitGroup
		for i := range asked {
			workers.Go(func() { asked[i] = must(s.Ask()).Point })
		}
		workers.Wait()
		distinct := map[string]bool{}
		for _, p := range append(points, asked...) {
			distinct[fmt.Sprint(p)] = true
		}
		if len(distinct) != 24 {
			t.Errorf("after %d results, %d of the space's 24 points were handed out", finished, len(distinct))
		}
	}
}

func TestSearchFindsAPeakBesideFailures(t *testing.T) {
	s := open(t, search.Options{Space: mixed})
	failures := 0
	run(t, s, 30, func(p search.Point) float64 {
		if number(p, "rate") > 0.008 { // more than half of the range
			failures++
			return math.NaN()
		}
		return peak(p)
	})
	if best := must(s.Best()); peak(best.Point) < -0.05 || failures > 10 {
		t.Errorf("after %d failures, the best is %+v", failures, best)
	}
}

func TestATrialCutShortDoesNotCountAgainstItsPoint(t *testing.T) {
	s := open(t, search.Options{Space: mixed})
	run(t, s, 12, func(p search.Point) float64 { return 80 + peak(p) })
	best, ranking := must(s.Best()), must(s.Importances())
	check(t, s.Enqueue(best.Point))
	check(t, s.Tell(must(s.Ask()), search.Outcome{State: search.Pruned, Reason: "out of time"}))
	if after := must(s.Best()); after.ID != best.ID || !slices.Equal(must(s.Importances()), ranking) {
		t.Errorf("the model changed: its best went from %v to %v", best.Point, after.Point)
	}
}

func TestBestSeesThroughLuck(t *testing.T) {
	var judged, highest float64
	for seed := range uint64(8) {
		s, noise := open(t, search.Options{Space: mixed[:4], Seed: seed}), rand.New(rand.NewPCG(seed, 0))
		run(t, s, 30, func(p search.Point) float64 { return peak(p) + 0.5*noise.NormFloat64() })
		judged += peak(must(s.Best()).Point)
		highest += peak(slices.MaxFunc(must(s.Trials()), func(a, b search.Trial) int { return int(1e6 * (a.Value - b.Value)) }).Point)
	}
	if judged <= highest {
		t.Errorf("Best's picks are worth %.2f, and the highest scores' %.2f", judged, highest)
	}
}

func TestImportancesFindWhatMatters(t *testing.T) {
	s := open(t, search.Options{Space: mixed})
	run(t, s, 5, peak)
	if early := must(s.Importances()); early != nil {
		t.Errorf("five trials gave %v", early)
	}
	run(t, s, 25, peak)
	ranking := must(s.Importances())
	top := []string{ranking[0].Name, ranking[1].Name}
	if slices.Sort(top); !slices.Equal(top, []string{"dropout", "rate"}) || ranking[0].Share+ranking[1].Share < 0.9 {
		t.Errorf("ranking: %v", ranking)
	}
}

// BenchmarkTrial times the coordinator's whole work for a trial in ten dimensions: asking, eight reports and telling.
func BenchmarkTrial(b *testing.B) {
	var space search.Space
	for d := range 10 {
		space = append(space, search.Float(fmt.Sprint(d), 0, 1))
	}
	for _, c := range []struct{ finished, running int }{{30, 1}, {5000, 128}} {
		b.Run(fmt.Sprintf("finished=%d/running=%d", c.finished, c.running), func(b *testing.B) {
			s := open(b, search.Options{Space: space})
			start := func() search.Trial {
				point := search.Point{}
				for _, p := range space {
					point[p.Name()] = fmt.Sprint(rand.Float64())
				}
				check(b, s.Enqueue(point))
				return must(s.Ask())
			}
			finish := func(trial search.Trial, reports int) {
				score := -math.Abs(number(trial.Point, "0") - number(trial.Point, "1"))
				for i := range reports {
					must(s.Report(trial, search.Progress{Share: float64(i+1) / float64(reports)}, score))
				}
				check(b, s.Tell(trial, complete(score)))
			}
			for range c.finished {
				finish(start(), 1)
			}
			for range c.running - 1 {
				start()
			}
			for b.Loop() {
				finish(must(s.Ask()), 8)
			}
		})
	}
}
