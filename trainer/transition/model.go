package transition

import (
	"maps"
	"slices"

	"github.com/parsetune/parsetune/trainer/modelfile"
	"github.com/parsetune/parsetune/trainer/transition/feature"
	"github.com/parsetune/parsetune/trainer/transition/lift"
	"github.com/parsetune/parsetune/trainer/transition/linear"
	"github.com/parsetune/parsetune/trainer/transition/system"
	"github.com/parsetune/parsetune/trainer/transition/tagger"
)

// Model is a trained parser. It never changes.
type Model struct {
	moves    system.Options
	lifting  lift.Options
	features feature.Model
	program  *feature.Program
	inventory
	leftover   leftoverLabels
	classifier *linear.Classifier
	tagger     *tagger.Model // nil where tags are given
}

// PredictsFeatures reports whether the model has learnt morphological features.
func (m *Model) PredictsFeatures() bool { return m.tagger != nil && m.tagger.PredictsFeatures() }

// switches lists the options that are stored as booleans, in their stored order.
func (m *Model) switches() []*bool {
	return []*bool{&m.moves.AllowRoot, &m.moves.AllowReduce, &m.moves.AllowShift, &m.moves.EnforceTree, &m.moves.SingleRoot}
}

// Encode gives the model as a section of a model file.
func (m *Model) Encode() []byte {
	var e modelfile.Encoder
	for _, text := range []string{m.moves.Algorithm, m.lifting.Marking, m.lifting.CoveredRoot, m.features.String()} {
		e.Text(text)
	}
	for _, on := range m.switches() {
		e.Bool(*on)
	}
	m.encodeInventory(&e)
	m.leftover.encode(&e)
	m.classifier.Encode(&e)
	if e.Bool(m.tagger != nil); m.tagger != nil {
		m.tagger.Encode(&e)
	}
	return e.Data()
}

// Decode reads what Encode gave. The result is usable only if d has no error.
func Decode(d *modelfile.Decoder) *Model {
	m := &Model{moves: system.Options{Algorithm: d.Text()}, lifting: lift.Options{Marking: d.Text(), CoveredRoot: d.Text()}}
	d.Require(slices.Contains(system.Algorithms(), m.moves.Algorithm), "its algorithm is unknown")
	var err error
	if m.features, err = feature.Parse(d.Text()); err == nil {
		m.program, err = feature.Compile(m.features, m.moves.Algorithm)
	}
	d.Require(err == nil, "its features cannot be read")
	for _, on := range m.switches() {
		*on = d.Bool()
	}
	m.decodeInventory(d)
	m.leftover.decode(d)
	m.classifier = linear.NewClassifier(linear.DecodeWeights(d, len(m.classes)))
	if d.Bool() {
		m.tagger = tagger.Decode(d)
	}
	return m
}

func (v *inventory) encodeInventory(e *modelfile.Encoder) {
	e.Texts(v.relations)
	e.Int(len(v.labels) - 1)
	for _, label := range v.labels[1:] {
		e.Int(int(label.Relation))
		e.Int(int(label.HeadRelation))
		e.Bool(label.Lifted)
		e.Bool(label.OnPath)
		e.Bool(label.Covered)
	}
	e.Int(len(v.classes))
	for _, class := range v.classes {
		e.Int(int(class.move))
		e.Int(int(class.label))
		e.Bool(class.fromRoot)
		e.Bool(class.fromWord)
	}
}

func (v *inventory) decodeInventory(d *modelfile.Decoder) {
	v.relations = d.Texts()
	d.Require(len(v.relations) > 0, "it has no labels")
	relation := func() int32 { return int32(d.IntIn(0, len(v.relations)-1)) }
	v.labels = []lift.Label{{}}
	for range d.IntIn(0, linear.MaxClasses) {
		v.labels = append(v.labels, lift.Label{Relation: relation(), HeadRelation: relation(), Lifted: d.Bool(), OnPath: d.Bool(), Covered: d.Bool()})
	}
	for range d.IntIn(1, linear.MaxClasses) {
		move, label := d.IntIn(0, int(system.MoveCount)-1), d.IntIn(0, len(v.labels)-1)
		v.classes = append(v.classes, class{system.Move(move), int32(label), d.Bool(), d.Bool()})
	}
}

func (l *leftoverLabels) encode(e *modelfile.Encoder) {
	e.Text(l.root)
	e.Text(l.other)
	e.Text(string(l.tag))
	tags := slices.Sorted(maps.Keys(l.byTag))
	e.Texts(tags)
	for _, tag := range tags {
		e.Text(l.byTag[tag])
	}
}

func (l *leftoverLabels) decode(d *modelfile.Decoder) {
	*l = leftoverLabels{root: d.Text(), other: d.Text(), tag: feature.Column(d.Text()), byTag: map[string]string{}}
	for _, tag := range d.Texts() {
		l.byTag[tag] = d.Text()
	}
}
