package study

import (
	"math"
	"time"

	"github.com/parsetune/parsetune/study/options"
)

// layout is a way to spend the final phase's time.
type layout struct {
	members, slots int     // slots for each member
	words          int     // that each is expected to train on
	worth          float64 // the points by which it is expected to beat one model trained in full
}

const (
	maxMembers       = 6
	threadEfficiency = 0.85 // n cores train one model n^0.85 times as fast as one does
)

// ensembleWorth is the points that so many members are expected to gain over one.
func ensembleWorth(members int) float64 {
	const ofVeryMany = 1.5
	return ofVeryMany * (1 - 1/float64(members))
}

func (s *study) mostMembers() int {
	if s.cfg.Single {
		return 1
	}
	return maxMembers
}

// layOut weighs more members against more training for each.
func (s *study) layOut(values options.Values, total time.Duration) (chosen layout) {
	machine := s.pool.Capacity(s.memory(values))
	chosen.worth = math.Inf(-1)
	for members := 1; members <= s.mostMembers(); members++ {
		slots := clamp(machine.Slots/members, 1, max(1, machine.Widest))
		each := (total - s.finishingTime(values, members)) / time.Duration(waves(members, machine.Slots/slots))
		words := min(float64(s.enough), float64(s.wordsIn(values, each))*math.Pow(float64(slots), threadEfficiency))
		if worth := ensembleWorth(members) - s.shortfall(words); worth > chosen.worth {
			chosen = layout{members, slots, int(words), worth}
		}
	}
	return chosen
}

// finishingTime is what scoring the last member takes, and then the ensemble.
func (s *study) finishingTime(values options.Values, members int) time.Duration {
	const caution = 1.5
	p, passes := s.paceOf(values), 1.0
	if members > 1 {
		passes += float64(members + 1)
	}
	rate := p.ParseRate
	if rate == 0 && p.SecondsPerCost > 0 { // parsing is faster than training
		rate = 1 / (p.SecondsPerCost * s.cost(values))
	}
	return seconds(caution * passes * (float64(s.scoredWords())/max(rate, 1) + 0.05))
}

// fullFinalTime is the most that the final phase could use.
func (s *study) fullFinalTime(values options.Values) time.Duration {
	return s.batchTime(values, s.enough, s.mostMembers()) + s.finishingTime(values, s.mostMembers())
}
