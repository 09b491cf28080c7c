package summary

// Basis is what a parser's score was measured on.
type Basis int

// The bases of a score, from the most telling to the least.
const (
	OnTest     Basis = iota
	OnHeld           // validation sentences that the search never saw
	OnLessData       // those too, but by a model with the same settings and less data and training
	OnSearched       // the sentences that chose the model, which flatter it
	Unscored
)

// Headline is the most telling score that the study's model has.
func (s Status) Headline() (float64, Basis) {
	d := s.Delivered
	switch {
	case d == nil && s.Best != nil:
		return *s.Best, OnSearched
	case d == nil:
		return 0, Unscored
	case d.TestLAS != nil:
		return *d.TestLAS, OnTest
	case d.LAS != nil:
		return *d.LAS, OnHeld
	}
	score, basis := 0.0, Unscored
	for _, p := range s.Phases {
		if p.Engine == d.Engine && p.LAS != nil {
			score, basis = *p.LAS, OnLessData
		}
	}
	return score, basis
}
