package main

import (
	"errors"
	"math"
	"slices"

	"github.com/c-bata/goptuna"
	"github.com/c-bata/goptuna/tpe"

	"github.com/parsetune/parsetune/search"
)

// goptunaTPE searches numbers between 0 and 1, which its queue cannot silently replace. It minimises the loss.
func goptunaTPE(p problem, seed uint64, observe func(search.Point) float64) ([]search.Point, error) {
	study, err := goptuna.CreateStudy("bench", goptuna.StudyOptionLogger(nil), goptuna.StudyOptionIgnoreError(true),
		goptuna.StudyOptionSampler(tpe.NewSampler(tpe.SamplerOptionSeed(int64(seed)))))
	if err != nil {
		return nil, err
	}
	first := map[string]float64{}
	for _, d := range p.space {
		if text, given := p.first[d.Name]; given && d.Choices != nil {
			first[d.Name] = float64(slices.Index(d.Choices, text))
		} else if given {
			first[d.Name] = d.unit(text)
		}
	}
	if err := study.EnqueueTrial(first); err != nil {
		return nil, err
	}
	return nil, study.Optimize(func(trial goptuna.Trial) (float64, error) {
		point := search.Point{}
		for _, d := range p.space {
			if d.applies(point) {
				if point[d.Name], err = suggest(trial, d); err != nil {
					return 0, err
				}
			}
		}
		if score := observe(point); !math.IsNaN(score) {
			return -score, nil
		}
		return 0, errors.New("diverged")
	}, lastCheckpoint())
}

func suggest(trial goptuna.Trial, d dimension) (string, error) {
	if d.Choices != nil {
		return trial.SuggestCategorical(d.Name, d.Choices)
	}
	u, err := trial.SuggestFloat(d.Name, 0, 1)
	return d.text(u), err
}
