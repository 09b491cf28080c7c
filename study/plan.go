package study

import (
	"math"
	"time"

	"github.com/parsetune/parsetune/study/options"
	"github.com/parsetune/parsetune/trainer/settings"
)

// plan divides a budget, at the speed that the machine has shown.
type plan struct {
	Budget         time.Duration
	Round          int
	Device         string
	Slots          int
	SecondsPerCost float64
	Folds          int // how many of the validation's folds are used; 0 where there are none
	Engines        map[string]allowance
}

// allowance is what one engine may spend. Training is counted in words, and is 0 for the transition engine.
type allowance struct {
	Time, FinalTime time.Duration // the first includes the second
	Search          bool          // whether the searching phases can be paid for
	Folds, Seeds    int           // the runs that confirm a winner

	TrialWords, ConfirmWords int
	PaperWords               int     // 0 where the default phase is not affordable
	FinalWords               int     // what each final model is expected to get
	SpareCost                float64 // how many times dearer a model may be, and still be trained in full
}

// Shares of a budget.
const (
	sideShare   = 0.05 // for an engine that runs before the neural one
	searchShare = 0.3  // of the neural engine's time, and more once the final models have all that they need
	paperShare  = 0.1
)

const (
	paperWords    = 10_000_000 // the paper's large batches need these to come near convergence
	searchPrice   = 0.15       // the points that the final models may lose for want of the search's time
	maxSeeds      = 5
	dearerTrials  = 1.25 // trials cost more, on average, than the settings that they start from
	fewestRuns    = 10   // two searching phases of three trials, with a seed each to confirm them
	usualRuns     = 18
	fewestSteps   = 40  // of a model worth calling one
	transitionRun = 150 // about how many experiments the transition engine's phases make
)

// end is when the last training must have ended, to leave time for writing results.
func (s *study) end() time.Duration {
	return s.state.Budget - clamp(s.state.Budget/75, 300*time.Millisecond, time.Minute)
}

func (s *study) makePlan() *plan {
	p := &plan{Budget: s.state.Budget, Round: s.state.Round, Folds: len(s.data.Folds), Engines: map[string]allowance{}}
	main := s.engines[len(s.engines)-1]
	p.Device, p.Slots = s.pool.Capacity(0).Device, s.slots(s.incumbent(main))
	p.SecondsPerCost = s.standing(main).Pace.SecondsPerCost
	left := s.end() - s.clock.now()
	times := map[string]time.Duration{main.name: left}
	for _, e := range s.engines[:len(s.engines)-1] {
		if s.isToCome(e, phaseFinal) {
			times[e.name] = scaled(left, sideShare)
			times[main.name] -= times[e.name]
		}
	}
	if p.Folds > 1 && s.state.Identity.Validation == validationAuto && !s.affordsFolds(main, times[main.name], p.Folds) {
		p.Folds = 1
	}
	for _, e := range s.engines {
		p.Engines[e.name] = s.allow(e, times[e.name], p.Folds)
	}
	return p
}

func (s *study) affordsFolds(e *engine, total time.Duration, folds int) bool {
	if e.name == settings.EngineNeural {
		return s.allow(e, total, folds).TrialWords >= s.enough/6
	}
	return s.batchTime(s.incumbent(e), 0, transitionRun*folds) <= total
}

func (s *study) allow(e *engine, total time.Duration, folds int) allowance {
	a := allowance{Time: total, Folds: folds, Seeds: max(1, s.cfg.Seeds)}
	if e.name == settings.EngineNeural {
		return s.allowNeural(e, a)
	}
	a.Search = folds > 0
	return a
}

// allowNeural serves the final training first: with a short budget, it pays better than any search.
func (s *study) allowNeural(e *engine, a allowance) allowance {
	const roomForALargerModel = 2
	start := s.incumbent(e)
	inFull := s.fullFinalTime(start)
	searchTime := max(s.searchTime(start, a.Time), a.Time-roomForALargerModel*inFull)
	a.FinalTime = a.Time - searchTime
	if a.Folds > 0 && s.isToCome(e, phaseDefault) {
		paper, words := s.paperSettings(), max(paperWords, s.enough)
		if needed := s.batchTime(paper, words, s.paperRuns(a, words).count()); needed <= scaled(a.Time, paperShare) {
			a.PaperWords, searchTime = words, searchTime-needed
		}
	}
	s.allowSearch(&a, start, searchTime)
	if !a.Search { // the time goes to the final training, less a little to rate the starting settings
		a.ConfirmWords = min(a.ConfirmWords, s.wordsIn(start, a.Time/10/time.Duration(s.confirmWaves(a, start))))
		if a.ConfirmWords < fewestSteps*s.stepWords(start) {
			a.ConfirmWords = 0
		}
		a.FinalTime = scaled(a.Time, 0.85)
	}
	a.FinalWords, a.SpareCost = s.layOut(start, a.FinalTime).words, a.FinalTime.Seconds()/inFull.Seconds()
	return a
}

// searchTime is what the final models can spare for searchPrice, or else what the least search takes, or else nothing.
func (s *study) searchTime(start options.Values, total time.Duration) time.Duration {
	most := scaled(total, searchShare)
	const runs, words = 14, 150_000 // on fewer words, a network has hardly begun to parse
	least := min(most, scaled(s.batchTime(start, max(words, s.shortestTrial(start)), runs), dearerTrials))
	floor := s.layOut(start, total).worth - searchPrice
	for spare := most; spare > least; spare -= total/100 + 1 {
		if s.layOut(start, total-spare).worth >= floor {
			return spare
		}
	}
	// In one pass nothing is learnt by heart, so such trials cannot tell what a long training needs.
	if s.cfg.Trials == 0 && s.wordsPerRun(start, least, runs) < 2*s.profile.TreeWords && s.layOut(start, total-least).worth < floor {
		return 0
	}
	return least
}

// allowSearch lets trials grow in number and in length together.
func (s *study) allowSearch(a *allowance, start options.Values, searchTime time.Duration) {
	slots := max(1, s.slots(start))
	foldsEach := float64(1+a.Folds) / 2 // about half of the trials hold up, and get every fold
	wordsEach := func(runs float64) int { return s.wordsPerRun(start, searchTime, runs*foldsEach) }
	runs := max(usualRuns*math.Sqrt(float64(wordsEach(1))/float64(s.enough)), usualRuns, 8*float64(slots))
	shortest := s.shortestTrial(start)
	a.TrialWords = clamp(wordsEach(runs), shortest, s.enough/2)
	a.Search = a.Folds > 0 && wordsEach(fewestRuns) >= shortest
	if s.cfg.Seeds == 0 && wordsEach(usualRuns) >= shortest {
		a.Seeds = clamp(int(runs/20/foldsEach), 2, maxSeeds)
	}
	// Rating the start and two winners takes up to a third of the time.
	confirming := s.wordsIn(start, scaled(searchTime/3, 1/(3*dearerTrials*float64(s.confirmWaves(*a, start)))))
	a.ConfirmWords = clamp(confirming, a.TrialWords, s.enough)
}

// wordsPerRun shares a search's time, on all slots, among its runs.
func (s *study) wordsPerRun(start options.Values, total time.Duration, runs float64) int {
	return s.wordsIn(start, scaled(total, float64(max(1, s.slots(start)))/(runs*dearerTrials)))
}

func (s *study) shortestTrial(values options.Values) int {
	return max(s.profile.TreeWords, 2*fewestSteps*s.stepWords(values))
}

func (s *study) confirmWaves(a allowance, values options.Values) int {
	return waves(a.Seeds*max(1, a.Folds), s.slots(values))
}

// fidelity says, from 0 to 1, how well trials of this length foretell the final training.
func (a allowance) fidelity() float64 {
	if a.TrialWords == 0 || a.FinalWords == 0 {
		return 1
	}
	// Nothing at a sixteenth of the final training, and fully at half of it.
	return clamp(math.Log2(16*float64(a.TrialWords)/float64(a.FinalWords))/3, 0, 1)
}
