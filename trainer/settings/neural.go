package settings

// Neural is the settings of the neural engine.
type Neural struct {
	Layers, Hidden      int
	Residual            bool
	WordDim             int
	WordJoin            string
	Vectors             bool
	CharModel           string
	CharDim, CharHidden int
	CharCase            bool
	Tagging             string
	ArcDim, LabelDim    int
	LabelScorer         string
	Distance            bool
	Decoder             string
	Transfer            string

	Dropout, RecurrentDropout float64
	WordDropout, CharDropout  float64
	VectorDropout             float64
	LearningRate              float64
	BatchWords                int
	WeightDecay               float64
	TagWeight                 float64
	Beta2, Clip               float64
	Schedule                  string
	Average                   bool
}

// The phases that search the neural engine's keys.
const (
	PhaseArchitecture = "architecture"
	PhaseDropout      = "dropout"
)

// Values of the neural engine's choices.
const (
	JoinConcatenate = "concatenate"
	JoinSum         = "sum"

	CharBiLSTM    = "bilstm"
	CharAttention = "attention"
	CharNone      = "none"

	TaggingJoint    = "joint"
	TaggingPipeline = "pipeline"
	TaggingNone     = "none"

	LabelProduct  = "product"
	LabelBiaffine = "biaffine"

	DecoderMST    = "mst"
	DecoderEisner = "eisner"

	TransferJoint         = "joint"
	TransferOwn           = "own"
	TransferDelexicalised = "delexicalised"

	ScheduleDecay = "decay"
	SchedulePaper = "paper"
)

var (
	width = Range{4, 2048}
	rate  = Range{0, 0.9}
)

func spells(s *Settings) bool { return s.Neural.CharModel != CharNone }

var neuralKeys = []Key{
	number("layers", func(s *Settings) *int { return &s.Neural.Layers }, 2, Range{1, 8},
		"How many times over the network reads each sentence (its BiLSTM layers).").searched(PhaseArchitecture, 2, 4),
	number("hidden", func(s *Settings) *int { return &s.Neural.Hidden }, 192, width,
		"How much the network can keep in mind as it reads (each layer's width, in each direction).").searched(PhaseArchitecture, 96, 384).inSteps(32),
	toggle("residual", func(s *Settings) *bool { return &s.Neural.Residual }, true,
		"Whether each layer after the first is added to the one below it."),
	number("word_dim", func(s *Settings) *int { return &s.Neural.WordDim }, 96, width,
		"How many numbers describe a word; as many describe its spelling, and its tags.").searched(PhaseArchitecture, 64, 192).inSteps(32),
	choice("word_join", func(s *Settings) *string { return &s.Neural.WordJoin },
		"How a word's embedding meets that of its spelling.", JoinConcatenate, JoinSum),
	toggle("vectors", func(s *Settings) *bool { return &s.Neural.Vectors }, true,
		"Whether to use the word vectors given with --vectors.").tried(PhaseArchitecture),
	choice("char_model", func(s *Settings) *string { return &s.Neural.CharModel },
		"How spelling is read: in both directions (bilstm), forwards with more weight on some letters (attention), or not at all.",
		CharBiLSTM, CharAttention, CharNone).tried(PhaseArchitecture, CharBiLSTM, CharAttention),
	number("char_dim", func(s *Settings) *int { return &s.Neural.CharDim }, 48, width,
		"The width of a character's embedding.").when(spells),
	number("char_hidden", func(s *Settings) *int { return &s.Neural.CharHidden }, 96, width,
		"How much the network can keep in mind as it reads a word's letters.").searched(PhaseArchitecture, 64, 192).inSteps(32).when(spells),
	toggle("char_case", func(s *Settings) *bool { return &s.Neural.CharCase }, true,
		"Whether the character model tells capitals from small letters.").when(spells),
	choice("tagging", func(s *Settings) *string { return &s.Neural.Tagging },
		"How tags are used: learnt together with parsing, predicted by a separate tagger, or not at all.",
		TaggingJoint, TaggingPipeline, TaggingNone),
	number("arc_dim", func(s *Settings) *int { return &s.Neural.ArcDim }, 256, width,
		"How many numbers describe a word when heads are chosen.").searched(PhaseArchitecture, 128, 448).inSteps(64),
	number("label_dim", func(s *Settings) *int { return &s.Neural.LabelDim }, 96, Range{4, 512},
		"The width of the layer that chooses labels."),
	choice("label_scorer", func(s *Settings) *string { return &s.Neural.LabelScorer },
		"How a word is compared with its head to choose a label: number by number (product), or every number with every other (biaffine).",
		LabelProduct, LabelBiaffine).tried(PhaseArchitecture),
	toggle("distance", func(s *Settings) *bool { return &s.Neural.Distance }, true,
		"Whether each word also predicts the distance to its head."),
	choice("decoder", func(s *Settings) *string { return &s.Neural.Decoder },
		"Which trees may be built: any (mst), or only those without crossing arcs (eisner).",
		DecoderMST, DecoderEisner).tried(PhaseArchitecture),
	choice("transfer", func(s *Settings) *string { return &s.Neural.Transfer },
		"What to do with --related treebanks: train on them too, ignore them, or train on all with tags and no words.",
		TransferJoint, TransferOwn, TransferDelexicalised).tried(PhaseArchitecture),

	number("dropout", func(s *Settings) *float64 { return &s.Neural.Dropout }, 0.5, rate,
		"The share of the network's signals that is hidden at random in training, so that it cannot learn sentences by heart.").searched(PhaseDropout, 0.2, 0.65),
	number("recurrent_dropout", func(s *Settings) *float64 { return &s.Neural.RecurrentDropout }, 0.3, rate,
		"The share of its memory of the previous word that is hidden in training.").searched(PhaseDropout, 0, 0.5),
	number("word_dropout", func(s *Settings) *float64 { return &s.Neural.WordDropout }, 0.55, rate,
		"The share of words that training treats as unknown, leaving only their spelling.").searched(PhaseDropout, 0.2, 0.8),
	number("char_dropout", func(s *Settings) *float64 { return &s.Neural.CharDropout }, 0.05, rate,
		"The share of letters that training treats as unknown.").searched(PhaseDropout, 0, 0.2).when(spells),
	number("vector_dropout", func(s *Settings) *float64 { return &s.Neural.VectorDropout }, 0.05, rate,
		"How often training hides a word's whole identity, spelling or tags.").searched(PhaseDropout, 0, 0.33),
	number("learning_rate", func(s *Settings) *float64 { return &s.Neural.LearningRate }, 0.008, Range{1e-6, 1},
		"How much the network changes after each batch of sentences.").searched(PhaseDropout, 0.002, 0.016).logarithmic(),
	number("batch_words", func(s *Settings) *int { return &s.Neural.BatchWords }, 600, Range{10, 50000},
		"About how many words are in a batch, which is what one step of training learns from.").searched(PhaseDropout, 250, 2000).logarithmic(),
	number("weight_decay", func(s *Settings) *float64 { return &s.Neural.WeightDecay }, 0.05, Range{0, 1},
		"How fast the network forgets what the data does not keep confirming.").searched(PhaseDropout, 0, 0.2),
	number("tag_weight", func(s *Settings) *float64 { return &s.Neural.TagWeight }, 0.5, Range{0.01, 10},
		"The weight of tags and features in joint training, against 1 for the tree."),
	number("beta2", func(s *Settings) *float64 { return &s.Neural.Beta2 }, 0.95, Range{0.5, 0.9999},
		"How slowly Adam forgets the size of past gradients."),
	number("clip", func(s *Settings) *float64 { return &s.Neural.Clip }, 5, Range{0, 1000},
		"The greatest length of a gradient; 0 for no limit."),
	choice("schedule", func(s *Settings) *string { return &s.Neural.Schedule },
		"A learning rate that warms up, holds and falls to zero, or the paper's constant rate and stopping rule.",
		ScheduleDecay, SchedulePaper),
	toggle("average", func(s *Settings) *bool { return &s.Neural.Average }, true,
		"Whether the model keeps a moving average of its weights, in place of the last ones."),
}
