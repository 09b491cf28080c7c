package maltopt

import (
	"fmt"

	"github.com/parsetune/parsetune/trainer/settings"
	"github.com/parsetune/parsetune/trainer/transition/feature"
	"github.com/parsetune/parsetune/trainer/transition/lift"
	"github.com/parsetune/parsetune/trainer/transition/system"
)

// Analysis is the paper's phase 1: the root label, and what to do with covered roots.
func (l Lab) Analysis(start settings.Transition) settings.Transition {
	labels := l.Profile.RootLabels
	if len(labels) > 0 {
		start.RootLabel = labels[0].Value
	}
	if len(labels) <= 1 && l.Profile.CoveredRoots == 0 {
		return l.Pin(start)
	}
	s := l.begin(start)
	var changes []change
	for _, label := range labels[:min(3, len(labels))] {
		changes = append(changes, s.vary("root label "+label.Value, func(t *settings.Transition) { t.RootLabel = label.Value }))
	}
	s.try(anyGain, changes...)
	if changes = nil; l.Profile.CoveredRoots > 0 {
		for _, where := range []string{lift.None, lift.Left, lift.Right, lift.Head} {
			changes = append(changes, s.vary("covered roots: "+where, func(t *settings.Transition) { t.CoveredRoot = where }))
		}
		s.try(anyGain, changes...)
	}
	return s.best
}

// mostlyProjective is the percentage of non-projective trees up to which projective algorithms are worth a try.
const mostlyProjective = 15

// Algorithm is the paper's phase 2: its two decision trees, then the winner's options.
func (l Lab) Algorithm(start settings.Transition) settings.Transition {
	s := l.begin(start)
	if l.Profile.NonProjectiveTreePercent() <= mostlyProjective {
		s.projectiveTree()
	}
	if l.Profile.NonProjectiveTrees > 0 {
		s.nonProjectiveTree()
	}
	s.tuneOptions()
	return s.best
}

// algorithm is a change to another algorithm, with its default options and the same features in their new places.
func (s *search) algorithm(name, marking string) change {
	label := name
	if marking != lift.None {
		label += ", pseudo-projective"
	}
	return s.vary(label, func(t *settings.Transition) {
		if model, err := feature.Parse(t.Features); err == nil && name != t.Algorithm { // a stock model's name needs no translating
			t.Features = feature.Translate(model, feature.Places{Algorithm: t.Algorithm}, feature.Places{Algorithm: name}, s.Columns.Tag).String()
		}
		t.Algorithm, t.Marking = name, marking
		t.AllowRoot, t.AllowReduce, t.AllowShift, t.EnforceTree = true, false, false, false
	})
}

func (s *search) projectiveTree() {
	s.try(anyGain, s.algorithm(system.NivreEager, lift.None), s.algorithm(system.StackProj, lift.None))
	next := system.CovProj
	if s.best.Algorithm == system.StackProj {
		next = system.NivreStandard // it builds arcs in the same order
	}
	s.try(anyGain, s.algorithm(next, lift.None))
}

func (s *search) nonProjectiveTree() {
	both := []change{s.algorithm(system.CovNonProj, lift.None), s.algorithm(system.StackLazy, lift.None)}
	scores := s.measure(both...)
	s.try(anyGain, both...)
	lifted, itsKin := system.NivreEager, system.CovProj
	if scores[1] > scores[0] {
		s.try(anyGain, s.algorithm(system.StackEager, lift.None))
		lifted, itsKin = system.StackProj, system.NivreStandard
	}
	if s.try(anyGain, s.algorithm(lifted, lift.Head)) {
		s.try(anyGain, s.algorithm(itsKin, lift.Head))
	}
}

func (s *search) tuneOptions() {
	name := s.best.Algorithm
	switch system.FamilyOf(name) {
	case system.Covington:
		s.try(realGain, s.vary(name+", allow_shift", func(t *settings.Transition) { t.AllowShift = true }))
		s.try(realGain, s.vary(name+", no allow_root", func(t *settings.Transition) { t.AllowRoot = false }))
	case system.Nivre:
		var changes []change
		for _, allow := range []struct{ root, reduce bool }{{false, false}, {true, true}, {false, true}} {
			if !allow.reduce || name == system.NivreEager { // arc-standard has no Reduce
				changes = append(changes, s.vary(fmt.Sprintf("%s, allow_root %t, allow_reduce %t", name, allow.root, allow.reduce),
					func(t *settings.Transition) { t.AllowRoot, t.AllowReduce = allow.root, allow.reduce }))
			}
		}
		s.try(anyGain, changes...)
	}
	if s.best.Marking != lift.None {
		var changes []change
		for _, marking := range []string{lift.Baseline, lift.Head, lift.Path, lift.HeadPath} {
			changes = append(changes, s.vary(name+", marking "+marking, func(t *settings.Transition) { t.Marking = marking }))
		}
		s.try(anyGain, changes...)
	}
}
