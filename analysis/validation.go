package analysis

import "fmt"

// Strategy is a way of getting sentences to validate on.
type Strategy string

// The strategies, by their names on the command line.
const (
	Dev             Strategy = "dev"
	HoldOut         Strategy = "split"
	CrossValidation Strategy = "cv"
)

// FoldCount is the number of folds in cross-validation. HoldOut validates on one of them.
const FoldCount = 5

const (
	crossValidationWords = 90_000 // the threshold of Ballesteros and Nivre (2012)
	fewestFoldedWords    = 1000
	fewestFoldedTrees    = 5 * FoldCount
	fewestDevWords       = 200
)

// Validation is a recommended strategy, with its reason in plain words.
type Validation struct {
	Strategy  Strategy
	TooLittle bool // scores would be mostly chance: train the starting settings, and claim no gain
	Reason    string
}

// Recommend chooses by size. devWords is 0 where there is no dev file.
func Recommend(train Profile, devWords int) Validation {
	switch {
	case devWords >= fewestDevWords:
		return Validation{Strategy: Dev, Reason: fmt.Sprintf("a dev file of %d words is given, so all the training data can be learnt from", devWords)}
	case devWords > 0:
		return Validation{Strategy: Dev, TooLittle: true,
			Reason: fmt.Sprintf("the dev file has %d words, too little data to validate on: under %d, chance outweighs any setting", devWords, fewestDevWords)}
	case train.TreeWords < fewestFoldedWords || train.Trees < fewestFoldedTrees:
		return Validation{Strategy: CrossValidation, TooLittle: true,
			Reason: fmt.Sprintf("%d words in %d trees is too little data to validate on: under %d words or %d trees, chance outweighs any setting",
				train.TreeWords, train.Trees, fewestFoldedWords, fewestFoldedTrees)}
	case train.TreeWords < crossValidationWords:
		return Validation{Strategy: CrossValidation,
			Reason: fmt.Sprintf("with under %d words, one held-out fifth would give noisy scores, so each fifth is held out in turn", crossValidationWords)}
	}
	return Validation{Strategy: HoldOut,
		Reason: fmt.Sprintf("with %d words or more, one held-out fifth gives steady scores, at a fifth of the cost of cross-validation", crossValidationWords)}
}
