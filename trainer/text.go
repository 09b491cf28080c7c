package trainer

import (
	"context"
	"io"

	"github.com/parsetune/parsetune/analysis/fault"
	"github.com/parsetune/parsetune/trainer/modelfile"
	"github.com/parsetune/parsetune/trainer/settings"
	"github.com/parsetune/parsetune/trainer/tokenize"
)

// trainTokenizer takes at most a tenth of the job's time. A model that needs tags could not use what it gives.
func trainTokenizer(ctx context.Context, job *Job) (encoded []byte, guessedSpacing bool, err error) {
	if !job.Tokenizer || len(job.Train) == 0 || job.Settings.Tags == settings.TagsGiven {
		return nil, false, nil
	}
	tokenizer, err := tokenize.Train(ctx, job.Train, job.Limit/10, job.Seed)
	if err != nil {
		return nil, false, err
	}
	encoded, err = tokenizer.MarshalBinary()
	return encoded, tokenizer.GuessedSpacing, err
}

// ReadsText reports whether the model can parse running text.
func (m *Model) ReadsText() bool { return m.tokenizer != nil }

// Segment divides running text into sentences for this model to parse. Faults cite name.
func (m *Model) Segment(text io.Reader, name string, o tokenize.Options) (*tokenize.Reader, error) {
	switch {
	case m.NeedsTags():
		return nil, &fault.Error{
			Cause: "this model reads tags, which running text lacks", Remedy: "give it tagged CoNLL-U, or train with --tags predict",
		}
	case !m.ReadsText():
		return nil, &fault.Error{
			Cause: "this model has no tokeniser", Remedy: "give it CoNLL-U, or let its study finish the final phase",
		}
	}
	var tokenizer tokenize.Model
	if err := tokenizer.UnmarshalBinary(m.tokenizer); err != nil {
		return nil, modelfile.Damaged("the model", "its tokeniser cannot be read")
	}
	return tokenizer.NewReader(text, name, o)
}
