package maltopt

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/parsetune/parsetune/analysis"
	"github.com/parsetune/parsetune/trainer/settings"
	"github.com/parsetune/parsetune/trainer/transition/feature"
	"github.com/parsetune/parsetune/trainer/transition/system"
)

// bench is a lab whose scores come from a formula, and which records its experiments.
type bench struct {
	Lab
	tried []Experiment
}

func newBench(nonProjectivePercent int, score func(settings.Transition) float64) *bench {
	b := &bench{Lab: Lab{
		Profile: analysis.Profile{Trees: 100, NonProjectiveTrees: nonProjectivePercent}, ScoredWords: 10_000,
		Columns: feature.Columns{Tag: feature.FineTag, Lemma: true, Feats: true},
		Pin:     func(t settings.Transition) settings.Transition { return t },
	}}
	b.Score = func(all []Experiment) (scores []float64) {
		for _, e := range all {
			b.tried, scores = append(b.tried, e), append(scores, score(e.Settings))
		}
		return scores
	}
	return b
}

func (b *bench) labels() (all []string) {
	for _, e := range b.tried {
		all = append(all, e.Label)
	}
	return all
}

func malt() settings.Transition { return settings.MaltPreset().Transition }

func TestDecisionTrees(t *testing.T) {
	for _, c := range []struct {
		nonProjective int
		ranking       string // best first; + is pseudo-projective
		tried, winner string
	}{
		{0, "nivreeager stackproj", "stackproj covproj", "nivreeager"},
		{0, "nivrestandard stackproj nivreeager", "stackproj nivrestandard", "nivrestandard"},
		{16, "covnonproj stacklazy nivreeager", "covnonproj stacklazy nivreeager+", "covnonproj"},
		{16, "covproj+ nivreeager+ covnonproj", "covnonproj stacklazy nivreeager+ covproj+", "covproj+"},
		{16, "stackeager stacklazy stackproj+", "covnonproj stacklazy stackeager stackproj+", "stackeager"},
		{15, "stackproj+ stacklazy nivreeager", "stackproj covproj covnonproj stacklazy stackeager stackproj+ nivrestandard+", "stackproj+"},
	} {
		name := func(t settings.Transition) string {
			return t.Algorithm + map[bool]string{true: "+"}[t.Marking != "none"]
		}
		ranking := strings.Fields(c.ranking)
		slices.Reverse(ranking)
		b := newBench(c.nonProjective, func(t settings.Transition) float64 { return float64(slices.Index(ranking, name(t))) })
		winner := b.Algorithm(malt())
		var tried []string
		for _, e := range b.tried[1:] {
			if !strings.Contains(e.Label, "allow_") && !strings.Contains(e.Label, "marking") {
				tried = append(tried, name(e.Settings))
			}
		}
		if strings.Join(tried, " ") != c.tried || name(winner) != c.winner {
			t.Errorf("under the ranking %q: tried %v, and chose %s", c.ranking, tried, name(winner))
		}
	}
}

func TestAnalysisTriesTheCommonestRootLabelsAndCoveredRoots(t *testing.T) {
	b := newBench(0, func(t settings.Transition) float64 {
		return map[string]float64{"b": 1, "d": 5}[t.RootLabel] + map[string]float64{"right": 1, "head": 1}[t.CoveredRoot]
	})
	b.Profile.RootLabels = []analysis.Count{{Value: "a"}}
	if got := b.Analysis(malt()); got.RootLabel != "a" || b.tried != nil {
		t.Errorf("a sole label gives %+v after %v", got, b.labels())
	}
	b.Profile.RootLabels, b.Profile.CoveredRoots = []analysis.Count{{Value: "a"}, {Value: "b"}, {Value: "c"}, {Value: "d"}}, 1
	if got := b.Analysis(malt()); got.RootLabel != "b" || got.CoveredRoot != "right" {
		t.Errorf("got %+v after %v", got, b.labels())
	}
}

// worth scores a default feature at 1 and any other at -1, unless it is listed.
func worth(values map[string]float64) func(settings.Transition) float64 {
	return func(t settings.Transition) (score float64) {
		model, _ := feature.Parse(t.Features)
		stock := feature.Default(t.Algorithm, feature.FineTag)
		for _, f := range model {
			value, listed := values[f]
			if !listed {
				value = map[bool]float64{true: 1, false: -1}[slices.Contains(stock, f)]
			}
			score += value
		}
		return score - math.Abs(t.Cost-0.4)
	}
}

func TestSelectionFollowsThePapersRules(t *testing.T) {
	tag, form := feature.FineTag, feature.Form
	kept := []string{form.At("Stack[1]"), tag.At("succ(Input[0])"), form.At("pred(Stack[0])"), feature.EachFeat("Input[0]"), feature.Feats.At("Stack[0]")}
	values := map[string]float64{
		tag.At("Input[3]"):           -1, // with its trigram, no loss
		tag.At("Input[4]"):           9,  // beyond a window that shrank
		form.At("Stack[3]"):          9,  // beyond a failure
		feature.Lemma.At("Input[0]"): 0.04,
	}
	for _, f := range kept {
		values[f] = 0.06
	}
	b := newBench(0, worth(values))
	winner := b.Features(malt())
	want := feature.Default(system.NivreEager, tag).Without(func(f string) bool { return strings.Contains(f, "Input[3]") }).With(kept...)
	if winner.Features != want.String() || winner.Cost != 0.4 {
		t.Errorf("chose C = %v and\n%s", winner.Cost, winner.Features)
	}
	if b.tried[0].WarmFrom != nil || b.tried[1].WarmFrom == nil {
		t.Error("only the first experiment should start cold")
	}
}

func TestEveryAlgorithmsExperimentsAreDistinctAndPossible(t *testing.T) {
	for _, algorithm := range system.Algorithms() {
		start := settings.Default().Transition
		start.Algorithm = algorithm
		b := newBench(20, func(t settings.Transition) float64 { return float64(len(t.Features)) })
		winner := b.Features(start)
		seen := map[settings.Transition]bool{}
		for _, e := range b.tried {
			model, err := feature.Parse(e.Settings.Features)
			if _, unfit := feature.Compile(model, e.Settings.Algorithm); err != nil || unfit != nil || seen[e.Settings] {
				t.Fatalf("%s: %q is a repeat, or: %v %v", algorithm, e.Label, err, unfit)
			}
			seen[e.Settings] = true
		}
		if last := b.labels()[len(b.tried)-1]; !strings.HasPrefix(last, "second look") || !strings.Contains(winner.Features, "Distance") {
			t.Errorf("%s: the extensions are missing; the last experiment is %q", algorithm, last)
		}
	}
}

func TestTheUsersValuesAreNotSearched(t *testing.T) {
	b := newBench(20, func(t settings.Transition) float64 { return float64(len(t.Algorithm)) + t.Cost })
	b.Pin = func(t settings.Transition) settings.Transition {
		t.Features, t.Cost = feature.Form.At("Lookahead[0]"), 0.3
		return t
	}
	winner := b.Features(b.Algorithm(settings.Default().Transition))
	for _, e := range b.tried {
		if e.Settings != b.Pin(e.Settings) || system.FamilyOf(e.Settings.Algorithm) != system.Stack {
			t.Errorf("tried %+v", e.Settings)
		}
	}
	if winner.Algorithm != system.StackEager {
		t.Errorf("chose %+v after %v", winner, b.labels())
	}
}

func TestWithNoTimeLeftTheRichModelIsTheGuess(t *testing.T) {
	left := 2
	b := newBench(0, func(t settings.Transition) float64 {
		if left--; left < 0 {
			return math.Inf(-1)
		}
		return float64(len(t.Features))
	})
	if got := b.Features(settings.Default().Transition); got.Features != feature.Rich(got.Algorithm, b.Columns).String() {
		t.Errorf("got %+v", got)
	}
}
