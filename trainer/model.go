package trainer

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"slices"

	"github.com/google/renameio/v2/maybe"

	"github.com/parsetune/parsetune/analysis/conllu"
	"github.com/parsetune/parsetune/trainer/modelfile"
	"github.com/parsetune/parsetune/trainer/neural"
	"github.com/parsetune/parsetune/trainer/settings"
	"github.com/parsetune/parsetune/trainer/transition"
)

// Model is a trained parser. It belongs to no device, and any number of goroutines may read it.
type Model struct {
	Info Info

	settings   settings.Settings
	neural     *neural.Model
	tokenizer  []byte // decoded only by those who parse running text
	transition *transition.Model
}

// Info describes a model. Of an ensemble, the settings, seed and training are its first member's.
type Info struct {
	Settings       []settings.Assignment `json:"settings"`
	Seed           uint64                `json:"seed"`
	Steps          int                   `json:"steps"`
	Words          int                   `json:"words_seen"` // in training, repeats included
	TrainSentences int                   `json:"train_sentences"`
	TrainWords     int                   `json:"train_words"`
	Members        int                   `json:"members"`
	GuessedSpacing bool                  `json:"guessed_spacing"`  // the tokeniser had no original text to learn from
	Scores         []Score               `json:"scores,omitempty"` // the caller's to fill
}

// Score is one measurement of a model.
type Score struct {
	Data   string  `json:"data"`   // such as "dev" or "test"
	Metric string  `json:"metric"` // such as "LAS"
	Value  float64 `json:"value"`
}

// Settings are those that the model was trained with.
func (m *Model) Settings() settings.Settings { return m.settings }

// NeedsTags reports whether the model reads the input's tags.
func (m *Model) NeedsTags() bool { return m.settings.Tags == settings.TagsGiven }

func (m *Model) predictsFeatures() bool {
	return m.neural != nil && m.neural.PredictsFeatures() || m.transition != nil && m.transition.PredictsFeatures()
}

// Ensemble joins neural models into one in which they vote.
func Ensemble(models ...*Model) (*Model, error) {
	joined := *models[0]
	var members []*neural.Model
	for _, m := range models {
		if m.neural == nil || m.NeedsTags() != joined.NeedsTags() {
			return nil, errors.New("only neural models that read the same input can vote together")
		}
		if members = append(members, m.neural); joined.tokenizer == nil {
			joined.tokenizer, joined.Info.GuessedSpacing = m.tokenizer, m.Info.GuessedSpacing
		}
	}
	joined.neural = neural.Join(members...)
	joined.Info.Members, joined.Info.Scores = len(joined.neural.Members), nil
	return &joined, nil
}

// Single is an ensemble's first member alone, which parses faster. Any other model is its own.
func (m *Model) Single() *Model {
	if m.neural == nil || len(m.neural.Members) == 1 {
		return m
	}
	single, first := *m, *m.neural
	first.Members = slices.Clip(first.Members[:1])
	single.neural, single.Info.Members, single.Info.Scores = &first, 1, nil
	return &single
}

const (
	tokenizerSection  = "tokenizer"
	infoSection       = "info"
	transitionSection = settings.EngineTransition
	neuralSection     = settings.EngineNeural
)

// Encode gives the model's file.
func (m *Model) Encode() []byte {
	info, _ := json.Marshal(m.Info) // plain data cannot fail
	sections := []modelfile.Section{{Name: infoSection, Data: info}}
	if m.neural != nil {
		var e modelfile.Encoder
		m.neural.Encode(&e)
		sections = append(sections, modelfile.Section{Name: neuralSection, Data: e.Data()})
	}
	if m.tokenizer != nil {
		sections = append(sections, modelfile.Section{Name: tokenizerSection, Data: m.tokenizer})
	}
	if m.transition != nil {
		sections = append(sections, modelfile.Section{Name: transitionSection, Data: m.transition.Encode()})
	}
	var file bytes.Buffer
	_ = modelfile.Write(&file, sections) // nor can writing to memory
	return file.Bytes()
}

// Decode reads a model's file. Errors call it name.
func Decode(data []byte, name string) (*Model, error) {
	sections, err := modelfile.Read(data, name)
	if err != nil {
		return nil, err
	}
	m := &Model{settings: settings.Default()}
	info, _ := modelfile.Find(sections, infoSection)
	if json.Unmarshal(info, &m.Info) != nil || m.settings.Apply(m.Info.Settings) != nil {
		return nil, modelfile.Damaged(name, "its description cannot be read")
	}
	tokenizer, _ := modelfile.Find(sections, tokenizerSection)
	m.tokenizer = bytes.Clone(tokenizer) // so that the file's memory can go
	section, _ := modelfile.Find(sections, m.settings.Engine)
	d := modelfile.NewDecoder(section, name)
	if m.settings.Engine == settings.EngineTransition {
		m.transition = transition.Decode(d)
	} else {
		m.neural = neural.DecodeModel(d)
	}
	if d.Err() != nil {
		return nil, d.Err()
	}
	return m, nil
}

// Load reads the model file at path.
func Load(path string) (*Model, error) {
	file, err := conllu.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	// A file of another kind may be huge, and its start is enough to refuse it.
	size := int64(512)
	if stat, err := file.Stat(); err == nil && modelfile.IsModel(path) {
		size = stat.Size()
	}
	data := make([]byte, size)
	n, err := io.ReadFull(file, data)
	if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, err
	}
	return Decode(data[:n], path)
}

// Save replaces the file at path in one step, so that it is never half written.
func (m *Model) Save(path string) error { return maybe.WriteFile(path, m.Encode(), 0o644) }
