package maltopt

import (
	"slices"
	"strings"

	"github.com/parsetune/parsetune/trainer/settings"
	"github.com/parsetune/parsetune/trainer/transition/feature"
	"github.com/parsetune/parsetune/trainer/transition/system"
)

// Features is the paper's phase 3: feature selection in six steps, then C. The extensions follow, unless they are off.
func (l Lab) Features(start settings.Transition) settings.Transition {
	if model, err := feature.Resolve(start.Features, start.Algorithm, l.Columns); err == nil {
		start.Features = model.String()
	}
	s := l.begin(start)
	var rich []change
	if s.best.Extensions { // first, since it is the best guess if time runs out
		rich = []change{s.enriched("the rich model")}
		s.measure(rich...)
	}
	s.warm = true
	s.tagWindows()
	s.formWindows()
	s.treeFeatures()
	s.neighbours()
	s.otherColumns()
	s.conjunctions()
	s.try(anyGain, s.costs(0.01, 0.2, 0.4, 0.6, 0.8)...)
	if s.best.Extensions {
		s.extend(rich[0])
	}
	return s.best
}

func (s *search) places() feature.Places { return feature.Places{Algorithm: s.best.Algorithm} }

func (s *search) model() feature.Model {
	model, _ := feature.Resolve(s.best.Features, s.best.Algorithm, s.Columns) // settings are checked when they are set
	return model
}

func (s *search) withModel(label string, model feature.Model) change {
	return s.vary(label, func(t *settings.Transition) { t.Features = model.String() })
}

// add reports whether the model has the features afterwards.
func (s *search) add(features ...string) bool {
	model := s.model()
	larger := model.With(features...)
	return len(larger) == len(model) || s.try(realGain, s.withModel("add "+strings.Join(larger[len(model):], " and "), larger))
}

// drop tries the model without a feature and the conjunctions that it is part of, and reports whether that was kept.
func (s *search) drop(part string) bool {
	model := s.model()
	smaller := model.Without(func(f string) bool { return f == part || slices.Contains(feature.Parts(f), part) })
	return len(smaller) < len(model) && s.try(noLoss, s.withModel("drop "+part, smaller))
}

// grow adds one feature after another, and stops at the first that does not help. It returns how many did.
func (s *search) grow(count int, at func(i int) string) (kept int) {
	for kept < count && s.add(at(kept)) {
		kept++
	}
	return kept
}

// window has the paper's two shortcuts: a window that gains by shrinking is not grown, and growth ends at its first failure.
// conjoin, unless nil, gives the conjunction that comes with a new outermost position.
func (s *search) window(column feature.Column, place func(int) string, growth int, conjoin func(i int) string) {
	size := 0
	for s.model().Has(column.At(place(size))) {
		size++
	}
	if size > 0 && s.drop(column.At(place(size-1))) {
		return
	}
	for i := size; i < size+growth; i++ {
		features := []string{column.At(place(i))}
		if conjoin != nil && i > 0 {
			features = append(features, conjoin(i))
		}
		if !s.add(features...) {
			return
		}
	}
}

func in(structure string) func(int) string {
	return func(i int) string { return feature.At(structure, i) }
}

func (s *search) tagWindows() {
	at, tag := s.places(), s.Columns.Tag
	s.window(tag, at.L, 3, func(i int) string { return tag.Gram(at.L(i), at.L(i-1), at.R(i-1)) })
	s.window(tag, at.R, 3, func(i int) string { return tag.Gram(at.R(i-1), at.R(i)) })
	if swapped := feature.At("Input", 0); system.Swaps(at.Algorithm) {
		if s.window(tag, in("Input"), 2, nil); s.model().Has(tag.At(swapped)) {
			s.add(tag.Gram(at.R(0), swapped, at.R(1)))
		}
	}
	if at.Algorithm == system.CovNonProj {
		s.window(tag, in("LeftContext"), 2, nil)
		s.window(tag, in("RightContext"), 2, nil)
	}
}

func (s *search) formWindows() {
	at := s.places()
	s.window(feature.Form, at.L, 3, nil)
	s.window(feature.Form, at.R, 3, nil)
	if at.Algorithm == system.NivreEager || system.FamilyOf(at.Algorithm) == system.Covington { // elsewhere L0 never has a head
		s.window(feature.Form, func(i int) string {
			return strings.Repeat("head(", i+1) + at.L(0) + strings.Repeat(")", i+1)
		}, 3, nil)
	}
	if system.Swaps(at.Algorithm) {
		s.add(feature.Form.At(feature.At("Input", 0)))
	}
}

func (s *search) treeFeatures() {
	var addresses, conjunctions []string
	for _, f := range s.model() {
		if address, isRelation := feature.AddressOfRelation(f); isRelation {
			addresses = append(addresses, address)
		} else if strings.Contains(f, "DEPREL") {
			conjunctions = append(conjunctions, f)
		}
	}
	for _, address := range addresses[:min(4, len(addresses))] {
		relation := feature.Relation(address)
		s.try(noLoss, s.withModel("drop "+relation, s.model().Without(feature.Model{relation}.Has)))
	}
	for _, conjunction := range conjunctions[:min(3, len(conjunctions))] {
		s.drop(conjunction)
	}
	for _, address := range addresses[:min(3, len(addresses))] {
		s.add(s.Columns.Tag.At(address))
	}
}

func (s *search) neighbours() {
	at := s.places()
	for _, column := range []feature.Column{s.Columns.Tag, feature.Form} {
		helped := false
		for _, word := range []string{at.L(0), at.R(0)} {
			for _, step := range []string{"pred", "succ"} {
				helped = s.add(column.At(feature.Step(step, word))) || helped
			}
		}
		if !helped {
			return
		}
	}
}

func (s *search) otherColumns() {
	at := s.places()
	// onBothSides returns the places at which the feature was kept.
	onBothSides := func(count int, read func(address string) string) (kept []string) {
		for _, place := range []func(int) string{at.R, at.L} {
			for i := range s.grow(count, func(i int) string { return read(place(i)) }) {
				kept = append(kept, place(i))
			}
		}
		return kept
	}
	if s.Columns.OtherTag != "" {
		onBothSides(3, s.Columns.OtherTag.At)
	}
	if s.Columns.Lemma {
		onBothSides(3, feature.Lemma.At)
	}
	if s.Columns.Feats && onBothSides(4, feature.EachFeat) != nil {
		for _, word := range onBothSides(3, feature.Feats.At) {
			s.add(feature.Merge(s.Columns.Tag.At(word), feature.Feats.At(word)))
		}
	}
}

func (s *search) conjunctions() {
	at, tag, model := s.places(), s.Columns.Tag, s.model()
	withForms := func(place func(int) string) (words []string) {
		for i := 0; model.Has(feature.Form.At(place(i))); i++ {
			words = append(words, place(i))
		}
		return words
	}
	for _, word := range withForms(at.R) {
		s.add(feature.Merge(tag.At(word), feature.Form.At(word)))
	}
	left, right := tag.At(at.L(0)), tag.At(at.R(0))
	for _, tags := range [][]string{{left}, {right}, {left, right}} {
		for _, word := range slices.Concat(withForms(at.R), withForms(at.L)) {
			s.add(feature.Merge(slices.Concat(tags, []string{feature.Form.At(word)})...))
		}
	}
}
