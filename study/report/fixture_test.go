package report

import (
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"time"

	"github.com/parsetune/parsetune/analysis"
	"github.com/parsetune/parsetune/analysis/conllu"
	"github.com/parsetune/parsetune/analysis/score"
	"github.com/parsetune/parsetune/study/summary"
	"github.com/parsetune/parsetune/trainer/settings"
)

// markup is text that a page must show as it is.
const markup = `<img/src=x><b>"&amp;`

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// annotated reads words written as FORM|HEAD|LABEL.
func annotated(words string) (s conllu.Sentence) {
	for word := range strings.FieldsSeq(words) {
		parts := strings.Split(word, "|")
		s.Words = append(s.Words, conllu.Word{Form: parts[0], Head: must(strconv.Atoi(parts[1])), Deprel: parts[2]})
	}
	return s
}

func madeUpSample() *summary.Sample {
	sample := &summary.Sample{Unseen: []string{"telescopes"}}
	for _, pair := range [][2]string{
		{"Owls|2|nsubj watch|0|root voles|2|obj with|5|case telescopes|2|obl", "Owls|2|nsubj watch|0|root voles|2|obj with|5|case telescopes|3|nmod"},
		{"IBM|2|nsubj קנתה|0|root חברה|2|obj קטנה|3|amod .|2|punct", "IBM|2|nsubj קנתה|0|root חברה|2|obj קטנה|2|amod .|2|punct"},
		{"我|2|nsubj 喜欢|0|root 读|2|xcomp 书|3|obj 。|2|punct", "我|2|nsubj 喜欢|0|root 读|4|compound 书|2|obj 。|2|punct"},
		{markup + "|3|" + markup + " b|4|dislocated c|0|root d|0|root", markup + "|2|dep b|4|dislocated c|0|root d|0|root"},
	} {
		sample.Gold, sample.Predicted = append(sample.Gold, annotated(pair[0])), append(sample.Predicted, annotated(pair[1]))
	}
	sample.Gold[0].Comments = []string{"# sent_id = owls-1"}
	return sample
}

func madeUpTrials(phase string, count int) (trials []summary.Trial) {
	random := rand.New(rand.NewPCG(1, uint64(len(phase))))
	for n := range count {
		final := 76 - math.Abs(random.NormFloat64())*(1+20/float64(n+5))
		t := summary.Trial{
			Engine: "neural", Phase: phase, Round: 1, Number: n, State: summary.Complete, Seconds: 31,
			Params: []settings.Assignment{{Key: phase, Value: strconv.Itoa(n)}},
		}
		points := 8
		if final < 73 && n > 3 {
			t.State, points = summary.Pruned, 4
		}
		for i := 1; i <= points; i++ {
			t.Curve = append(t.Curve, summary.Point{Words: 50_000 * i, Score: final - 40*math.Exp(-0.7*float64(i))})
		}
		if t.Score = &t.Curve[points-1].Score; n%17 == 9 {
			t.State, t.Score, t.Curve, t.Reason = summary.Failed, nil, nil, "=the loss was not a number "+markup
		}
		trials = append(trials, t)
	}
	return trials
}

func madeUpPhase(engine, name string, las float64, gain ...float64) summary.Phase {
	p := summary.Phase{Engine: engine, Name: name, Round: 1, Trials: 24, Seconds: 750, LAS: &las, TestLAS: new(las - 1), Seeds: 2, Options: name + ".yaml"}
	if len(gain) > 0 {
		p.Gain, p.GainLow, p.GainHigh = &gain[0], &gain[1], &gain[2]
	}
	return p
}

func madeUpStudy(trials int) summary.Study {
	s := summary.Study{
		Status: summary.Status{
			Version: summary.Version, State: summary.Done, Updated: time.Unix(0, 0).UTC(), Device: "cpu", Metric: score.LAS,
			BudgetSeconds: 3600, SpentSeconds: 3540,
			Phases: []summary.Phase{
				madeUpPhase("transition", "default", 65), madeUpPhase("transition", "features", 68, 3, 2, 4), madeUpPhase("transition", "final", 68.5),
				{Engine: "neural", Name: "default", Round: 1, Note: "not affordable"},
				madeUpPhase("neural", "analysis", 74), madeUpPhase("neural", "architecture", 74, -0.4, -1.1, 0.3),
				madeUpPhase("neural", "dropout", 75.5, 1.5, 0.7, 2.3), madeUpPhase("neural", "final", 79.25, 3.75, 2.9, 4.6),
			},
			Delivered: &summary.Delivered{
				Engine: "neural", Members: 2, LAS: new(79.25), TestLAS: new(78.25), WordsPerSecond: 9000,
				Tuning: &score.Gain{Points: 0.25, Low: -0.5, High: 1},
				Single: &summary.Single{LAS: new(78.0), WordsPerSecond: 18000, Gain: new(1.25), GainLow: new(0.5), GainHigh: new(2.0)},
				Rival:  &summary.Rival{Engine: "transition", LAS: new(68.5), WordsPerSecond: 200000},
			},
		},
		Name: "@owls " + markup, Command: []string{"parsetune", "tune", "my owls.conllu"}, Sample: madeUpSample(), Scoring: score.Standard(false),
		Inputs:      []summary.Input{{Role: "train", Path: strings.Repeat("/folder", 30), Sentences: 4, Words: 19}},
		Validation:  summary.Validation{Kind: "dev", Reason: "you gave a dev file", SearchWords: 700, HeldWords: 300},
		Decisions:   []summary.Decision{{Setting: "decoder: mst", Reason: "many arcs cross"}},
		Trials:      append(madeUpTrials("architecture", 2), madeUpTrials("dropout", trials)...),
		Importances: []summary.Importance{{Engine: "neural", Phase: "dropout", Round: 1, Key: "learning_rate", Share: 0.625}},
	}
	s.Profile = analysis.Describe(s.Sample.Gold)
	s.Phases[5].Rejected = true
	s.Phases[6].Changes = []summary.Change{{Key: "dropout", From: "0.4", To: "0.31"}, {Key: "features", From: "default", To: "a;\nb;\nc"}}
	return s
}
