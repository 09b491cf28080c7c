package tokenize

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/parsetune/parsetune/trainer/modelfile"
)

const (
	// formatVersion covers the features and their hashing too.
	formatVersion = 1
	// Weights are whole multiples of 1/weightSteps, which most often fit one byte.
	weightSteps = 64
	largestStep = 1 << 20
)

func (w weights) round() {
	for i := range w {
		w[i] = float32(math.Round(float64(w[i]*weightSteps))) / weightSteps
	}
}

// MarshalBinary gives the model as a section of a model file.
func (m *Model) MarshalBinary() ([]byte, error) {
	var e modelfile.Encoder
	e.Int(formatVersion)
	e.Bool(m.GuessedSpacing)
	for _, h := range m.habits {
		e.Int(int(h))
	}
	e.Int32s(slices.Sorted(maps.Keys(m.splitPairs)))
	e.Int(len(m.rules.rules))
	for _, r := range m.rules.rules {
		e.Text(r.prefix)
		e.Text(r.suffix)
		e.Texts(r.words)
	}
	slots := slices.Sorted(maps.Keys(m.lexicon))
	e.Int32s(slots)
	for _, slot := range slots {
		e.Int(int(m.lexicon[slot]))
	}
	previous := -1
	for place, weight := range m.weights {
		if weight != 0 {
			e.Int(place - previous)
			e.Int(int(weight * weightSteps))
			previous = place
		}
	}
	e.Int(0)
	return e.Data(), nil
}

// UnmarshalBinary reads what MarshalBinary wrote. Damaged data gives an error, or a model that is poor but safe to run.
func (m *Model) UnmarshalBinary(data []byte) error {
	d := modelfile.NewDecoder(data, "")
	d.Require(d.Int() == formatVersion, "its tokeniser is of an unknown version")
	read := Model{GuessedSpacing: d.Bool(), splitPairs: map[int32]bool{}, lexicon: lexicon{}, weights: make(weights, 1<<weightBits)}
	for j := range read.habits {
		read.habits[j] = habit(d.IntIn(0, int(habitCount)-1))
	}
	for _, pair := range d.Int32s() {
		read.splitPairs[pair] = true
	}
	var rules []rule
	for n := d.IntIn(0, len(data)); n > 0 && d.Err() == nil; n-- {
		r := rule{d.Text(), d.Text(), d.Texts()}
		d.Require(r.sound(), "its tokeniser has a broken rule")
		rules = append(rules, r)
	}
	for _, slot := range d.Int32s() {
		read.lexicon[slot] = int32(d.IntIn(0, math.MaxInt32))
	}
	for place := -1; ; {
		gap := d.IntIn(0, len(read.weights)-1-place)
		if gap == 0 {
			break
		}
		place += gap
		read.weights[place] = float32(d.IntIn(-largestStep, largestStep)) / weightSteps
	}
	if err := d.Err(); err != nil {
		return err
	}
	read.rules = newRuleBook(rules)
	*m = read
	return nil
}

// sound is true of a rule whose words can all be written as forms.
func (r *rule) sound() bool {
	return len(r.words) > 1 && len(r.words) <= maxRuleWords && !slices.ContainsFunc(r.words, func(word string) bool {
		return word == "" || len(word) > maxTokenBytes || strings.ContainsAny(strings.TrimPrefix(word, stemMark), "\t\r\n")
	})
}
