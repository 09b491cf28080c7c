package settings

import (
	"fmt"

	"github.com/parsetune/parsetune/analysis"
)

// Reason is some starting values, and the fact about the treebank that they follow from.
type Reason struct {
	Choices []Assignment `json:"choices"`
	Why     string       `json:"why"`
}

// Written gives each choice as key=value.
func (r Reason) Written() (all []string) {
	for _, choice := range r.Choices {
		all = append(all, choice.Key+"="+choice.Value)
	}
	return all
}

// Start chooses settings from a treebank's profile.
func Start(p analysis.Profile) (Settings, []Reason) {
	s := Default()
	s.Transition = startTransition(p)
	reasons := []Reason{capacityFor(p), spellingFor(p), decoderFor(p)}
	for _, r := range reasons {
		if err := s.Apply(r.Choices); err != nil {
			panic(err)
		}
	}
	return s, reasons
}

func choices(keysAndValues ...string) (all []Assignment) {
	for i := 0; i < len(keysAndValues); i += 2 {
		all = append(all, Assignment{keysAndValues[i], keysAndValues[i+1]})
	}
	return all
}

func capacityFor(p analysis.Profile) Reason {
	switch {
	case p.Words < 12_000:
		return Reason{
			choices("layers", "2", "hidden", "96", "arc_dim", "128", "dropout", "0.5", "batch_words", "300"),
			fmt.Sprintf("%d words are few: a small network, with much of it hidden during training, is less able to learn them by heart", p.Words),
		}
	case p.Words < 100_000:
		return Reason{
			choices("layers", "2", "hidden", "192", "arc_dim", "256", "dropout", "0.5", "batch_words", "600"),
			fmt.Sprintf("%d words support a network of middling size", p.Words),
		}
	default:
		return Reason{
			choices("layers", "3", "hidden", "192", "arc_dim", "256", "dropout", "0.3", "word_dropout", "0.3", "batch_words", "1000"),
			fmt.Sprintf("%d words support a deeper network, with less of it hidden during training", p.Words),
		}
	}
}

// richVocabulary is Heaps' w over 5,000 words.
const richVocabulary = 0.8

func spellingFor(p analysis.Profile) Reason {
	switch {
	case p.HeapsW5000 == 0:
		return Reason{choices("char_hidden", "96"), "with so little text most words will be new, so the parser must read their spelling"}
	case p.HeapsW5000 >= richVocabulary:
		return Reason{
			choices("char_hidden", "96"),
			fmt.Sprintf("new word forms keep appearing (Heaps' w is %.2f over 5,000 words), so the parser leans on spelling", p.HeapsW5000),
		}
	default:
		return Reason{
			choices("char_hidden", "64"),
			fmt.Sprintf("word forms repeat often (Heaps' w is %.2f over 5,000 words), so a small model of spelling is enough", p.HeapsW5000),
		}
	}
}

// rareCrossings is a percentage of arcs.
const rareCrossings = 1.0

func decoderFor(p analysis.Profile) Reason {
	crossing := p.NonProjectiveArcPercent()
	if crossing < rareCrossings {
		return Reason{
			choices("decoder", DecoderEisner),
			fmt.Sprintf("only %.2f%% of arcs cross another, so ruling crossings out prevents more errors than it causes", crossing),
		}
	}
	return Reason{choices("decoder", DecoderMST), fmt.Sprintf("%.2f%% of arcs cross another, so the parser must be free to cross them", crossing)}
}

// EnoughWords is the amount of training, repeats included, past which a treebank of so many words gains little.
func EnoughWords(treebankWords int) int { return 300_000 + 300*treebankWords }
