package study

import (
	"math"
	"time"

	"github.com/parsetune/parsetune/study/options"
	"github.com/parsetune/parsetune/study/worker"
	"github.com/parsetune/parsetune/trainer"
	"github.com/parsetune/parsetune/trainer/settings"
)

// pace is how fast one slot trains with one engine, as last seen.
type pace struct {
	SecondsPerCost float64 // a training word takes this, times its settings' cost
	Overhead       float64 // the seconds that a run takes whatever its allowance: all of them, for an engine without one
	ParseRate      float64 // words a second
	Longest        float64 // the seconds of the longest run, for an engine without an allowance
}

func (p pace) isKnown(e *engine) bool {
	return p.SecondsPerCost > 0 || e.name != settings.EngineNeural && p != pace{}
}

// learn follows the machine as it speeds up and slows down.
func (p *pace) learn(result worker.Result, cost float64, task worker.Task) {
	const memory = 0.6
	blend := func(old *float64, seen float64) {
		if *old == 0 {
			*old = seen
		}
		*old = memory**old + (1-memory)*seen
	}
	blend(&p.ParseRate, result.ParseRate)
	if task.Deliverable { // its cores, checkpoints and tokeniser make it unlike a trial
		return
	}
	if cost == 0 {
		p.Longest = max(p.Longest, result.Seconds)
	}
	training := 0.0
	if cost > 0 && result.TrainRate > 0 {
		blend(&p.SecondsPerCost, 1/(result.TrainRate*cost))
		training = float64(result.Words) / result.TrainRate
	}
	blend(&p.Overhead, max(0, result.Seconds-training))
}

func isNeural(values options.Values) bool { return engineOf(values) == settings.EngineNeural }

func engineOf(values options.Values) string {
	name, _ := values.Get("engine")
	return name
}

// cost is the relative price of a training word. Only the neural engine's training is measured out in words.
func (s *study) cost(values options.Values) float64 {
	if !isNeural(values) {
		return 0
	}
	all := settingsOf(values)
	cost := trainer.Cost(all, s.taught)
	if all.Neural.Tagging == settings.TaggingPipeline && all.Tags == settings.TagsPredict {
		const withTagger = 1.4
		cost *= withTagger
	}
	return cost
}

func (s *study) memory(values options.Values) int64 {
	return trainer.Memory(settingsOf(values), s.taught)
}

func (s *study) slots(values options.Values) int { return s.pool.Capacity(s.memory(values)).Slots }

func (s *study) paceOf(values options.Values) pace {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.state.Engines[engineOf(values)].Pace
}

// runTime foresees one run on one slot.
func (s *study) runTime(values options.Values, words int) time.Duration {
	p := s.paceOf(values)
	return seconds(p.Overhead + float64(words)*s.cost(values)*p.SecondsPerCost)
}

// wordsIn is the inverse of runTime, for the neural engine.
func (s *study) wordsIn(values options.Values, d time.Duration) int {
	p := s.paceOf(values)
	return int(max(0, d.Seconds()-p.Overhead) / (s.cost(values) * p.SecondsPerCost))
}

// batchTime foresees several equal runs on all slots.
func (s *study) batchTime(values options.Values, words, runs int) time.Duration {
	return s.runTime(values, words) * time.Duration(waves(runs, s.slots(values)))
}

func waves(runs, atOnce int) int { return (runs + max(1, atOnce) - 1) / max(1, atOnce) }

// climb is the points to expect from training on more words. Networks learn most in their first million, whatever the
// treebank's size. That part is fitted to a slow starter, Hungarian, so that a short rating never rules the network out.
func (s *study) climb(from, to float64) float64 {
	early := func(words float64) float64 { return 4.5 * math.Pow(max(words, 1)/1e6, -0.8) }
	return max(s.shortfall(from)-s.shortfall(to), early(from)-early(to))
}

// shortfall is a rough learning curve: the points that a model trained on so many words is below one trained
// on enough. It weighs a model's size against its training, and is never reported as a result.
func (s *study) shortfall(words float64) float64 {
	const pointsAtAQuarter = 1.5
	return pointsAtAQuarter * max(0, math.Sqrt(float64(s.enough)/max(words, 1))-1)
}
