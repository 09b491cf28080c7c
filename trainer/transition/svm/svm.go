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

const maxRounds = 200

// Solve trains until no instance violates the tolerance. Each round is one pass over all instances,
// then several over the few that are still moving.
func Solve(ctx context.Context, p *Problem, o Options) (*Solution, error) {
	s := newSolver(p, o)
	rng := rand.New(rand.NewPCG(o.Seed, 0x5eed))
	active := make([]int32, len(p.Class))
	goOn := func() bool { return ctx.Err() == nil && (o.Deadline.IsZero() || time.Now().Before(o.Deadline)) }
	for round := 0; round == 0 || round < maxRounds && goOn(); round++ {
		active = active[:len(p.Class)]
		for i := range active {
			active[i] = int32(i)
		}
		var worst float32
		if active, worst = s.pass(ctx, active, rng); worst < o.Tolerance {
			break
		}
		for target := max(worst/4, o.Tolerance/2); worst > target && goOn(); {
			active, worst = s.pass(ctx, active, rng)
		}
	}
	return &s.Solution, ctx.Err()
}

type solver struct {
	*Problem
	Solution
	c                float32
	settled          float32 // an instance with a smaller violation sits out the rest of the round
	margin, gradient []float32
}

func newSolver(p *Problem, o Options) *solver {
	s := &solver{Problem: p, c: o.C, settled: o.Tolerance / 3, margin: linear.Start(p.Classes, 1)}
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

// pass visits the active instances in random order. It returns those that have not settled, and the worst violation.
func (s *solver) pass(ctx context.Context, active []int32, rng *rand.Rand) (unsettled []int32, worst float32) {
	rng.Shuffle(len(active), func(a, b int) { active[a], active[b] = active[b], active[a] })
	unsettled = active[:0]
	for n, i := range active {
		if n%4096 == 0 && ctx.Err() != nil {
			break
		}
		if violation := s.visit(i); violation > s.settled {
			unsettled, worst = append(unsettled, i), max(worst, violation)
		}
	}
	return unsettled, worst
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
