package study

import (
	"math"
	"time"

	"github.com/parsetune/parsetune/trainer/settings"
)

// plan divides a budget, at the speed that the machine has shown.
type plan struct {
	Budget  time.Duration
	Round   int
	Device  string
	Slots   int
	Folds   int // how many of the validation's folds are used; 0 where there are none
	Engines map[string]allowance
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

const (
	sideShare     = 0.05 // of the budget, for an engine that runs before the neural one
	finalShare    = 0.7  // of the neural engine's time, at most
	paperShare    = 0.1
	paperWords    = 10_000_000 // the paper's large batches need these to come near convergence
	maxMembers    = 5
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
	start := s.incumbent(e)
	slots := max(1, s.slots(start))
	const roomForALargerModel = 2
	inFull := s.batchTime(start, s.enough, s.mostMembers())
	a.FinalTime = min(scaled(a.Time, finalShare), roomForALargerModel*inFull)
	searchTime := a.Time - a.FinalTime
	if a.Folds > 0 && s.isToCome(e, phaseDefault) {
		paper, words := s.paperSettings(), max(paperWords, s.enough)
		if needed := s.batchTime(paper, words, s.paperRuns(a, words).count()); needed <= scaled(a.Time, paperShare) {
			a.PaperWords, searchTime = words, searchTime-needed
		}
	}

	// Trials grow in number and in length together. A trial that holds up gets more folds: about half of them do.
	slotTime := searchTime * time.Duration(slots)
	foldsEach := float64(1+a.Folds) / 2
	wealth := float64(s.wordsIn(start, slotTime)) / foldsEach / float64(s.enough)
	runs := max(usualRuns*math.Sqrt(wealth), usualRuns, 8*float64(slots))
	wordsEach := func(runs float64) int { return s.wordsIn(start, scaled(slotTime, 1/(runs*foldsEach*dearerTrials))) }
	shortest := max(s.profile.TreeWords, 2*fewestSteps*s.stepWords(start))
	a.TrialWords = min(max(wordsEach(runs), shortest), max(s.enough/2, shortest))
	a.Search = a.Folds > 0 && wordsEach(fewestRuns) >= shortest
	if s.cfg.Seeds == 0 && wordsEach(usualRuns) >= shortest {
		a.Seeds = clamp(int(runs/20/foldsEach), 2, maxMembers)
	}

	// Confirming the three phases' winners takes up to a third of the search's time.
	confirming := s.wordsIn(start, scaled(searchTime, 1/(9*dearerTrials*float64(waves(a.Seeds*max(1, a.Folds), slots)))))
	a.ConfirmWords = min(max(confirming, a.TrialWords), max(s.enough, shortest))
	if !a.Search {
		a.ConfirmWords = min(a.ConfirmWords, s.wordsIn(start, a.Time/10/time.Duration(waves(a.Seeds*max(1, a.Folds), slots))))
		a.FinalTime = scaled(a.Time, 0.85)
	}
	a.FinalWords = s.layOut(start, a.FinalTime).words
	a.SpareCost = a.FinalTime.Seconds() / inFull.Seconds()
	return a
}

// fidelity says, from 0 to 1, how well trials of this length foretell the final training.
func (a allowance) fidelity() float64 {
	if a.TrialWords == 0 || a.FinalWords == 0 {
		return 1
	}
	// Nothing at a sixteenth of the final training, and fully at half of it.
	return clamp(math.Log2(16*float64(a.TrialWords)/float64(a.FinalWords))/3, 0, 1)
}
