package maltopt

import (
	"math"

	"github.com/parsetune/parsetune/trainer/settings"
	"github.com/parsetune/parsetune/trainer/transition/feature"
	"github.com/parsetune/parsetune/trainer/transition/lift"
	"github.com/parsetune/parsetune/trainer/transition/system"
)

// enriched is the best settings with the whole rich model added.
func (s *search) enriched(label string) change {
	c := s.withModel(label, feature.Rich(s.best.Algorithm, s.Columns).With(s.model()...))
	c.to.Cost = settings.RichCost
	return c
}

// noise is about the standard error of the difference between two similar models' scores.
func (s *search) noise() float64 { return 16 / math.Sqrt(float64(max(1, s.ScoredWords))) }

// extend goes beyond the paper. Each group of the rich model gains too little for a small validation set to see,
// and all together gain much. So they are added at once, and a group is dropped only if it clearly does harm.
func (s *search) extend(rich change) {
	s.warm = false
	s.try(-s.noise(), rich, s.enriched("the rich model, and the features selected so far"))
	s.warm = true
	s.try(s.noise(), s.costs(0.01, 0.015, 0.02, 0.03, 0.05)...)
	for _, group := range feature.Extensions(s.best.Algorithm, s.Columns) {
		if model := s.model(); model.Has(group.Features[0]) {
			s.try(s.noise(), s.withModel("drop the group: "+group.Name, model.Without(group.Features.Has)))
		}
	}
	s.warm = false
	s.secondLook()
}

// secondLook compares the algorithms again, since the features that they were first compared with have changed.
// Lifting arcs and Covington's algorithm take far more time and memory, which pays only where crossings are common.
func (s *search) secondLook() {
	const commonCrossings = 1 // percent of arcs
	marking := lift.None
	var changes []change
	if s.Profile.NonProjectiveArcPercent() >= commonCrossings {
		marking, changes = lift.Head, []change{s.algorithm(system.CovNonProj, lift.None)}
		changes[0].to.AllowShift = true
	}
	eager := s.algorithm(system.NivreEager, marking)
	eager.to.EnforceTree = true
	changes = append(changes, eager, s.algorithm(system.StackProj, marking))
	if s.Profile.NonProjectiveTrees > 0 {
		changes = append(changes, s.algorithm(system.StackLazy, lift.None))
	}
	for i := range changes {
		changes[i].label = "second look: " + changes[i].label
	}
	s.try(anyGain, changes...)
}
