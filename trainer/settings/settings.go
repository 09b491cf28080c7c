// Package settings is the one table of everything that can be set, with the rules that choose starting values.
package settings

// Settings says how to train one model. The table in Keys names, bounds and explains each field.
type Settings struct {
	Engine      string
	Tags        string
	Metric      string
	Punctuation bool

	Neural     Neural
	Transition Transition
}

// Values of Engine and Tags.
const (
	EngineNeural     = "neural"
	EngineTransition = "transition"

	TagsPredict = "predict"
	TagsGiven   = "given"
)

var generalKeys = []Key{
	choice("engine", func(s *Settings) *string { return &s.Engine },
		"The kind of parser: a neural network, or a fast linear transition parser.", EngineNeural, EngineTransition),
	choice("tags", func(s *Settings) *string { return &s.Tags },
		"Whether the model reads word forms only and predicts tags, or reads the input's tags.", TagsPredict, TagsGiven),
	choice("metric", func(s *Settings) *string { return &s.Metric },
		"What to optimise: labelled or unlabelled attachment, or complete match.", "las", "uas", "lcm", "ucm"),
	toggle("punctuation", func(s *Settings) *bool { return &s.Punctuation }, true, "Whether punctuation is scored."),
}

// Default returns every key's default value.
func Default() Settings {
	var s Settings
	for _, key := range Keys() {
		key.assign(&s, key.Default)
	}
	return s
}
