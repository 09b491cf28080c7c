// Package svm trains the multiclass SVM of Crammer and Singer (2001), without a bias, by coordinate descent in the dual
// (Keerthi et al. 2008): the problem that LIBLINEAR solves with -s 4.
package svm

import (
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/parsetune/parsetune/trainer/transition/linear"
)

// Problem is a set of instances with indicator features.
type Problem struct {
	Classes, Features int
	Class             []int32 // of each instance
	Starts, Shared    []int32 // instance i has the features Shared[Starts[i]:Starts[i+1]]
	// Own counts the features that occur in this instance alone. Most features are such, and they need no weights
	// of their own: each has its instance's dual variables.
	Own []int32
}

// Options control the solver.
type Options struct {
	C         float32
	Tolerance float32 // of the optimality conditions, in units of the margin
	Seed      uint64
	Warm      *Duals    // where to start, from a problem with the same instances and any features; may be nil
	Deadline  time.Time // unless zero, when to settle for the solution so far; the first pass is always made
}

// Solution is a trained SVM.
type Solution struct {
	Weights []float32 // [Features, linear.Width(Classes)]
	Duals   *Duals
}

const (
	maxRounds = 200
	// One instance in so many may still violate the tolerance. Waiting for those doubles the time, and gains nothing.
	stragglers = 200
)

// Solve works in rounds: one pass over all instances, then several over the few that are still moving.
func Solve(ctx context.Context, p *Problem, o Options) (*Solution, error) {
	s := newSolver(p, o)
	rng := rand.New(rand.NewPCG(o.Seed, 0x5eed))
	active := make([]int32, len(p.Class))
	shuffle := func() { rng.Shuffle(len(active), func(a, b int) { active[a], active[b] = active[b], active[a] }) }
	goOn := func() bool { return ctx.Err() == nil && (o.Deadline.IsZero() || time.Now().Before(o.Deadline)) }
	for round := 0; round == 0 || round < maxRounds && goOn(); round++ {
		active = active[:len(p.Class)]
		for i := range active {
			active[i] = int32(i)
		}
		if round == 0 && o.Warm == nil { // later, few instances move, and their own order is kinder to the processor's cache
			shuffle()
		}
		var found violations
		if active, found = s.pass(ctx, active); found.count <= len(p.Class)/stragglers {
			break
		}
		for target := max(found.worst/4, o.Tolerance/2); found.worst > target && goOn(); {
			shuffle()
			active, found = s.pass(ctx, active)
		}
	}
	return new(s.Solution), ctx.Err() // a copy, so that the problem can be freed
}

type solver struct {
	*Problem
	Solution
	c, tolerance     float32
	margin, gradient []float32
}

func newSolver(p *Problem, o Options) *solver {
	s := &solver{Problem: p, c: o.C, tolerance: o.Tolerance, margin: linear.Start(p.Classes, 1)}
	s.gradient = make([]float32, len(s.margin))
	s.Weights = make([]float32, p.Features*len(s.margin))
	s.Duals = &Duals{class: p.Class, c: o.C, at: make([]int32, len(p.Class)), supports: make([]support, 1)}
	if o.Warm != nil {
		s.Duals.at, s.Duals.supports = slices.Clone(o.Warm.at), slices.Clone(o.Warm.supports)
		for i := range p.Class {
			s.Duals.Each(i, func(class int, alpha float32) { s.add(s.features(int32(i)), class, alpha) })
		}
	}
	return s
}

func (s *solver) features(i int32) []int32 { return s.Shared[s.Starts[i]:s.Starts[i+1]] }

type violations struct {
	count int // beyond the tolerance
	worst float32
}

// pass visits the active instances, and returns those that have not settled.
func (s *solver) pass(ctx context.Context, active []int32) (unsettled []int32, found violations) {
	unsettled = active[:0]
	for n, i := range active {
		if n%4096 == 0 && ctx.Err() != nil {
			break
		}
		linear.Prefetch(s.Weights, len(s.margin), s.features(active[min(n+1, len(active)-1)]))
		violation := s.visit(i)
		if violation > s.tolerance/3 {
			unsettled, found.worst = append(unsettled, i), max(found.worst, violation)
		}
		if violation > s.tolerance {
			found.count++
		}
	}
	return unsettled, found
}

// visit scores every class, brings the one that most violates instance i's margin into its support, and improves it.
func (s *solver) visit(i int32) (violation float32) {
	gradient, gold := s.gradient, s.Class[i]
	linear.SumRows(gradient, s.margin, s.Weights, s.features(i))
	gradient[gold]--
	if s.Duals.at[i] == 0 {
		if gradient[linear.ArgMax(gradient)] <= gradient[gold] {
			return 0
		}
		s.Duals.open(i)
	}
	support := s.Duals.of(i)
	support.dropZeros()
	s.addOwn(i, support)
	support.include(uint16(linear.ArgMax(gradient)))
	return s.improve(i, support)
}

// addOwn adds to the gradient what instance i's own features contribute.
func (s *solver) addOwn(i int32, support *support) {
	own := s.c * float32(s.Own[i])
	s.gradient[s.Class[i]] += own
	for k, class := range support.classes[:support.size] {
		s.gradient[class] -= own * support.shares[k]
	}
}

// improve solves exactly for the shares of the classes in the support.
func (s *solver) improve(i int32, support *support) (violation float32) {
	if violation = support.violation(s.gradient); violation > 0 {
		features, before := s.features(i), support.shares
		support.descend(s.gradient, 1/(s.c*float32(int(s.Own[i])+len(features))))
		for k, class := range support.classes[:support.size] {
			s.add(features, int(class), s.c*(before[k]-support.shares[k]))
		}
	}
	return violation
}

func (s *solver) add(features []int32, class int, amount float32) {
	if amount == 0 {
		return
	}
	weights, width := s.Weights, len(s.gradient)
	for _, feature := range features {
		weights[int(feature)*width+class] += amount
	}
}
