package transition

import (
	"context"
	"fmt"

	"github.com/parsetune/parsetune/analysis"
	"github.com/parsetune/parsetune/analysis/conllu"
	"github.com/parsetune/parsetune/analysis/fault"
	"github.com/parsetune/parsetune/trainer/transition/feature"
	"github.com/parsetune/parsetune/trainer/transition/tagger"
)

// treebank is the training trees as the parser sees them, with what does not depend on its settings.
type treebank struct {
	key        string
	trees      []conllu.Sentence
	columns    feature.Columns
	singleRoot bool
	leftover   leftoverLabels
	tagger     *tagger.Model // nil where tags are given
}

func (b *treebank) Bytes() int {
	const wordBytes = 136
	bytes := wordBytes * conllu.CountWords(b.trees)
	if b.tagger != nil {
		bytes += b.tagger.Bytes()
	}
	return bytes
}

func (job Job) treebank(ctx context.Context) (*treebank, error) {
	key := fmt.Sprint(analysis.Fingerprint(job.Sentences), job.PredictTags)
	return cached(job.Cache, key, func() (b *treebank, err error) {
		b = &treebank{key: key, trees: analysis.WithTrees(job.Sentences), columns: feature.Survey(job.Sentences), singleRoot: true}
		if len(b.trees) == 0 {
			return nil, &fault.Error{Cause: "no training sentence has a complete tree", Remedy: "give every word of some sentences a HEAD"}
		}
		if job.PredictTags {
			var tagged []conllu.Sentence
			if b.tagger, tagged, err = tagger.Jackknife(ctx, job.Sentences, job.Deadline); err != nil {
				return nil, err
			}
			b.trees = analysis.WithTrees(tagged)
		}
		for i := range b.trees {
			b.singleRoot = b.singleRoot && b.trees[i].Roots() == 1
		}
		b.leftover = countLeftoverLabels(b.trees, b.columns.Tag)
		return b, nil
	})
}
