package summary

import "fmt"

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
	if rated, _ := s.lastRated(); rated.LAS != nil {
		return *rated.LAS, OnLessData
	}
	return 0, Unscored
}

// lastRated gives the delivered engine's last phase with a score, and the most training that any of its phases had.
func (s Status) lastRated() (rated Phase, longest int) {
	for _, p := range s.Phases {
		if p.Engine != s.Delivered.Engine {
			continue
		}
		if longest = max(longest, p.Words); p.LAS != nil {
			rated = p
		}
	}
	return rated, longest
}

// StandIn explains a score whose basis is OnLessData.
func (s Status) StandIn() string {
	training := ""
	if rated, longest := s.lastRated(); 2*rated.Words < longest {
		training = fmt.Sprintf(" and %s words of training, where the parser had %s", Count(rated.Words), Count(longest))
	}
	return fmt.Sprintf("The parser has learnt from all your data, so the score is that of a stand-in, with four fifths of the data%s. "+
		"Expect the parser to do better; only test data can show by how much.", training)
}
