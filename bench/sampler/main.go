// Command sampler compares parsetune's sampler with Optuna's and goptuna's, and prints a Markdown table for each surface.
package main

import (
	"flag"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"os"
	"regexp"

	"gonum.org/v1/gonum/stat"

	"github.com/parsetune/parsetune/search"
)

var checkpoints = []int{15, 30, 60}

// contender is a sampler under test. run calls observe for each trial, which gives the score, or NaN for a failure.
// It returns its picks at the checkpoints, or nil to pick the highest score so far.
type contender struct {
	name string
	run  func(p problem, seed uint64, observe func(search.Point) float64) ([]search.Point, error)
}

func main() {
	log.SetFlags(0)
	seeds := flag.Uint64("seeds", 20, "runs of each sampler on each surface")
	firstSeed := flag.Uint64("first-seed", 0, "tune the sampler from 1000 up, and report from 0")
	only := flag.String("only", "", "a regular expression for the rows to run, matched against SURFACE/SAMPLER")
	python := flag.String("python", os.Getenv("PARSETUNE_TEST_PYTHON"), "a Python with optuna, scipy and torch")
	flag.Parse()

	contenders := []contender{
		{"parsetune", ours{prior: true, judge: true}.run},
		{"parsetune, prior off", ours{judge: true}.run},
		{"parsetune, prior off, highest score", ours{}.run},
		{"goptuna TPE", goptunaTPE},
	}
	if *python == "" {
		log.Print("Optuna is left out: give -python")
	} else {
		peer := &optuna{python: *python}
		defer peer.stop()
		contenders = append(contenders,
			contender{"Optuna TPE", peer.sampler("tpe")},
			contender{"Optuna multivariate TPE", peer.sampler("multivariate")},
			contender{"Optuna Gaussian process", peer.sampler("gp")})
	}
	wanted := regexp.MustCompile(*only)
	for _, s := range surfaces {
		fmt.Printf("\n| %s | seeds | 15 trials | 30 trials | 60 trials |\n|---|--:|--:|--:|--:|\n", s.name)
		for _, c := range contenders {
			if wanted.MatchString(s.name + "/" + c.name) {
				printRow(s, c, *firstSeed, *seeds)
			}
		}
	}
}

// printRow gives the mean loss at each checkpoint, with its standard error.
func printRow(s surface, c contender, firstSeed, seeds uint64) {
	losses := make([][]float64, len(checkpoints))
	for seed := range seeds {
		for i, loss := range compete(s, c, firstSeed+seed) {
			losses[i] = append(losses[i], loss)
		}
	}
	fmt.Printf("| %s | %d |", c.name, seeds)
	for _, sample := range losses {
		mean, deviation := stat.MeanStdDev(sample, nil)
		fmt.Printf(" %.2f ± %.2f |", mean, stat.StdErr(deviation, float64(len(sample))))
	}
	fmt.Println()
}

// compete gives the true loss of the contender's pick at each checkpoint. All contenders meet the same problem and noise.
func compete(s surface, c contender, seed uint64) []float64 {
	random := rand.New(rand.NewPCG(seed, 1))
	p := s.draw(random)
	var leaders []search.Point // after each trial
	leader, highest := p.first, math.Inf(-1)
	picks, err := c.run(p, seed, func(point search.Point) float64 {
		score := p.noise*random.NormFloat64() - p.loss(point)
		if score > highest {
			leader, highest = point, score
		}
		leaders = append(leaders, leader)
		return score
	})
	if err != nil {
		log.Fatalf("%s on %s: %v", c.name, s.name, err)
	}
	losses := make([]float64, len(checkpoints))
	for i, trials := range checkpoints {
		pick := leaders[trials-1]
		if picks != nil {
			pick = picks[i]
		}
		losses[i] = p.loss(pick)
	}
	return losses
}

func lastCheckpoint() int { return checkpoints[len(checkpoints)-1] }
