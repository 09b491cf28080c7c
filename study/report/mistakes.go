package report

import (
	"cmp"
	"slices"

	"github.com/parsetune/parsetune/analysis/conllu"
	"github.com/parsetune/parsetune/analysis/score"
	"github.com/parsetune/parsetune/study/summary"
)

const (
	mainRelations  = 12 // the others are folded away
	examplesEach   = 2
	longestExample = 60 // words
	fewWords       = 30
)

// mistakes is where the parser goes wrong on the validation sentences.
type mistakes struct {
	Words                                 int
	Relations, RareRelations              []group
	ArcLengths, Projectivity, Familiarity []group
	Confusions                            []confusion
	Examples                              bool
	StandIn                               bool // the delivered parser has learnt from the sentences, so another parsed them
}

type group struct{ score.Group }

// Few is true where the group's scores are mostly chance.
func (g group) Few() bool { return g.Words < fewWords }

type confusion struct {
	score.Confusion
	Trees []tree
}

func mistakesOf(s summary.Study, examples bool) *mistakes {
	sample := s.Sample
	if sample == nil || !slices.EqualFunc(sample.Gold, sample.Predicted, matches) {
		return nil
	}
	b := score.Break(sample.Gold, sample.Predicted, seenPart(sample), s.Scoring)
	if len(b.Relations) == 0 {
		return nil
	}
	for i, g := range b.ArcLengths {
		b.ArcLengths[i].Name = cmp.Or(arcLengthNames[g.Name], g.Name)
	}
	relations := groupsOf(b.Relations)
	main := min(len(relations), mainRelations)
	m := &mistakes{
		Relations: relations[:main], RareRelations: relations[main:], Examples: examples, StandIn: s.Delivered != nil && s.Delivered.LAS == nil,
		ArcLengths: groupsOf(b.ArcLengths), Projectivity: groupsOf(b.Projectivity), Familiarity: groupsOf(b.Familiarity),
	}
	for _, g := range relations {
		m.Words += g.Words
	}
	for _, c := range b.Confusions {
		shown := confusion{Confusion: c}
		for _, e := range c.Examples {
			if gold := &sample.Gold[e.Sentence]; examples && len(shown.Trees) < examplesEach && len(gold.Words) <= longestExample {
				shown.Trees = append(shown.Trees, treeOf(gold, &sample.Predicted[e.Sentence], e.Word, s.Scoring))
			}
		}
		m.Confusions = append(m.Confusions, shown)
	}
	return m
}

// matches guards against a summary that has been edited by hand.
func matches(gold, predicted conllu.Sentence) bool {
	astray := func(w conllu.Word) bool { return w.Head < conllu.NoHead || w.Head > len(gold.Words) }
	return len(gold.Words) == len(predicted.Words) && !slices.ContainsFunc(gold.Words, astray) && !slices.ContainsFunc(predicted.Words, astray)
}

// seenPart stands in for the training data: it has those of the sample's words that occur there.
func seenPart(sample *summary.Sample) []conllu.Sentence {
	unseen := map[string]bool{}
	for _, form := range sample.Unseen {
		unseen[form] = true
	}
	seen := make([]conllu.Sentence, len(sample.Gold))
	for i, s := range sample.Gold {
		seen[i].Words = slices.DeleteFunc(slices.Clone(s.Words), func(w conllu.Word) bool { return unseen[w.Form] })
	}
	return seen
}

var arcLengthNames = map[string]string{"1": "next door", "2": "2 words apart", "3-6": "3 to 6 apart", "7+": "7 or more apart"}

func groupsOf(all []score.Group) (shown []group) {
	for _, g := range all {
		if g.Words > 0 {
			shown = append(shown, group{g})
		}
	}
	return shown
}
