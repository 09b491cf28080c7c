package settings

import (
	"fmt"
	"slices"
	"strings"

	"github.com/parsetune/parsetune/analysis"
	"github.com/parsetune/parsetune/analysis/fault"
	"github.com/parsetune/parsetune/trainer/transition/feature"
	"github.com/parsetune/parsetune/trainer/transition/lift"
	"github.com/parsetune/parsetune/trainer/transition/system"
)

// Transition is the settings of the transition engine. Where MaltParser has the same option, the key has its name.
type Transition struct {
	RootLabel   string
	CoveredRoot string
	SingleRoot  bool

	Algorithm                          string
	Marking                            string
	AllowRoot, AllowReduce, AllowShift bool
	EnforceTree                        bool

	Features        string
	Cost, Tolerance float64
	Extensions      bool
}

// The phases that search the transition engine's keys.
const (
	PhaseAlgorithm = "algorithm"
	PhaseFeatures  = "features"
)

// RootLabelAuto stands for the commonest label of the training trees' roots.
const RootLabelAuto = "auto"

func inFamily(families ...system.Family) func(*Settings) bool {
	return func(s *Settings) bool { return slices.Contains(families, system.FamilyOf(s.Transition.Algorithm)) }
}

func isArcEager(s *Settings) bool { return s.Transition.Algorithm == system.NivreEager }

var transitionKeys = []Key{
	text("root_label", func(s *Settings) *string { return &s.Transition.RootLabel }, RootLabelAuto, checkLabel,
		"The label of a word that is left without a head; auto is the commonest label of the training trees' roots."),
	choice("covered_root", func(s *Settings) *string { return &s.Transition.CoveredRoot },
		"Where a root that lies under another arc is attached during training.", lift.CoveredRoots()...),
	toggle("single_root", func(s *Settings) *bool { return &s.Transition.SingleRoot }, true,
		"Whether every parse has one root, if every training tree has."),
	choice("algorithm", func(s *Settings) *string { return &s.Transition.Algorithm },
		"The order in which a tree is built (MaltParser's transition system).", system.Algorithms()...).tried(PhaseAlgorithm),
	choice("marking_strategy", func(s *Settings) *string { return &s.Transition.Marking },
		"Pseudo-projective parsing: what is recorded when a crossing arc is lifted; none lifts nothing.",
		lift.Markings()...),
	toggle("allow_root", func(s *Settings) *bool { return &s.Transition.AllowRoot }, true,
		"Whether arcs from the root are predicted, or the roots are the words left over.").
		when(inFamily(system.Nivre, system.Covington)),
	toggle("allow_reduce", func(s *Settings) *bool { return &s.Transition.AllowReduce }, false,
		"Whether a word may leave the stack without a head.").when(isArcEager),
	toggle("enforce_tree", func(s *Settings) *bool { return &s.Transition.EnforceTree }, false,
		"Whether words that have no head when the input ends are looked at again.").when(isArcEager),
	toggle("allow_shift", func(s *Settings) *bool { return &s.Transition.AllowShift }, false,
		"Whether the search for a word's arcs may end before the start of the sentence.").when(inFamily(system.Covington)),
	text("features", func(s *Settings) *string { return &s.Transition.Features }, feature.NameDefault, checkFeatures,
		"The clues that each decision looks at: default (MaltParser's), rich, or features in MaltParser's language with semicolons between them."),
	number("cost", func(s *Settings) *float64 { return &s.Transition.Cost }, 0.1, Range{0.0001, 100},
		"How closely the parser follows its training data (the SVM's C); too high, and it learns them by heart."),
	number("tolerance", func(s *Settings) *float64 { return &s.Transition.Tolerance }, 0.1, Range{0.001, 1},
		"How far from the optimum the SVM's solver may stop: LIBLINEAR's epsilon."),
	toggle("extensions", func(s *Settings) *bool { return &s.Transition.Extensions }, true,
		"Whether a study goes beyond MaltOptimizer's experiments: the rich features, a finer C, a second look at the algorithm."),
}

func text(name string, field func(*Settings) *string, byDefault string, check func(string) error, help string) Key {
	return Key{
		Name: name, Help: help, Kind: Text, Default: byDefault, check: check,
		read:   func(s *Settings) string { return *field(s) },
		assign: func(s *Settings, value string) { *field(s) = value },
	}
}

func checkLabel(label string) error {
	if label == "" || strings.ContainsAny(label, "\t\n") {
		return &fault.Error{Cause: fmt.Sprintf("root_label cannot be %q", label), Remedy: "use a label such as root, or auto"}
	}
	return nil
}

func checkFeatures(model string) error {
	_, err := feature.Resolve(model, system.NivreEager, feature.Columns{Tag: feature.FineTag})
	return err
}

// RichCost is the C that suits the rich feature model: more features want a lower one.
const RichCost = 0.02

// startTransition is for a model that is trained without a search.
func startTransition(p analysis.Profile) Transition {
	t := Default().Transition
	t.Features, t.Cost, t.EnforceTree = feature.NameRich, RichCost, true
	if p.NonProjectiveArcPercent() >= rareCrossings {
		t.Marking = lift.Head
	}
	return t
}

// MaltPreset is MaltParser 1.9's defaults, with their several roots and their label ROOT.
func MaltPreset() Settings {
	s := Default()
	s.Engine = EngineTransition
	s.Transition.RootLabel, s.Transition.SingleRoot, s.Transition.Extensions = "ROOT", false, false
	return s
}
