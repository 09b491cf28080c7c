package settings

import "fmt"

// Preset gives the published settings called name: "paper" is Dozat, Qi and Manning (2017), and "malt" MaltParser.
func Preset(name string) (Settings, error) {
	switch name {
	case "paper":
		return paper(), nil
	case "malt":
		return MaltPreset(), nil
	}
	return Settings{}, fmt.Errorf("there is no preset %q", name)
}

func paper() Settings {
	s := Default()
	s.Neural = Neural{
		Layers: 3, Hidden: 200, WordDim: 100, WordJoin: JoinSum, Vectors: true,
		CharModel: CharAttention, CharDim: 100, CharHidden: 400,
		Tagging: TaggingPipeline, ArcDim: 400, LabelDim: 100, LabelScorer: LabelBiaffine,
		Decoder: DecoderMST, Transfer: TransferDelexicalised,
		Dropout: 0.33, RecurrentDropout: 0.33, VectorDropout: 0.33,
		LearningRate: 0.002, Beta2: 0.9, BatchWords: 5000, TagWeight: 1, Schedule: SchedulePaper,
	}
	return s
}
