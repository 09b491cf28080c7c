package svm

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/parsetune/parsetune/trainer/transition/linear"
)

func noisyProblem() *Problem {
	rng := rand.New(rand.NewPCG(1, 1))
	p := &Problem{Classes: 7, Features: 40, Starts: []int32{0}}
	for range 500 {
		a, b, c := rng.Int32N(10), rng.Int32N(10), rng.Int32N(20)
		p.Shared = append(p.Shared, a, 10+b, 20+c)
		p.Class = append(p.Class, (a+rng.Int32N(1+b/3))%7)
		p.Starts, p.Own = append(p.Starts, int32(len(p.Shared))), append(p.Own, rng.Int32N(3))
	}
	return p
}

// objectives computes both from the duals alone, and checks the solver's weights against them.
func objectives(t *testing.T, p *Problem, s *Solution, c float64) (primal, dual float64) {
	width := linear.Width(p.Classes)
	alphas, weights := make([]float64, len(p.Class)*width), make([]float64, len(s.Weights))
	norm := 0.0
	for i := range p.Class {
		s.Duals.Each(i, func(class int, alpha float32) {
			alphas[i*width+class] = float64(alpha)
			norm += float64(p.Own[i]) * float64(alpha*alpha)
			for _, feature := range p.Shared[p.Starts[i]:p.Starts[i+1]] {
				weights[int(feature)*width+class] += float64(alpha)
			}
		})
	}
	for i, weight := range weights {
		if norm += weight * weight; math.Abs(weight-float64(s.Weights[i])) > 1e-3 {
			t.Fatalf("weight %d is %v, and its duals give %v", i, s.Weights[i], weight)
		}
	}
	primal, dual = norm/2, -norm/2
	for i, gold := range p.Class {
		scores := make([]float64, p.Classes)
		for class := range scores {
			scores[class] = 1 + float64(p.Own[i])*alphas[i*width+class]
			for _, feature := range p.Shared[p.Starts[i]:p.Starts[i+1]] {
				scores[class] += weights[int(feature)*width+class]
			}
		}
		scores[gold]--
		primal += c * (slices.Max(scores) - scores[gold])
		if dual += alphas[i*width+int(gold)]; alphas[i*width+int(gold)] > c*1.0001 {
			t.Fatalf("instance %d is infeasible", i)
		}
	}
	return primal, dual
}

// A feasible dual whose objective meets the primal's proves the optimum.
func TestClosesTheDualityGap(t *testing.T) {
	p := noisyProblem()
	var warm *Duals
	for _, c := range []float32{0.001, 0.1, 1} {
		for _, start := range []*Duals{nil, warm} {
			s, err := Solve(t.Context(), p, Options{C: c, Tolerance: 0.002, Warm: start})
			if err != nil {
				t.Fatal(err)
			}
			if primal, dual := objectives(t, p, s, float64(c)); math.Abs(primal-dual) > 0.002*primal {
				t.Errorf("C = %v, warm %v: primal %v, dual %v", c, start != nil, primal, dual)
			}
			warm = s.Duals
		}
	}
}

func TestCancelling(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Solve(ctx, noisyProblem(), Options{C: 1, Tolerance: 0.1}); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}
