package main

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/parsetune/parsetune/search"
	"github.com/parsetune/parsetune/storage"
)

// ours is parsetune's sampler. With judge it picks by Search.Best.
type ours struct{ prior, judge bool }

func (o ours) run(p problem, seed uint64, observe func(search.Point) float64) (picks []search.Point, err error) {
	folder, err := os.MkdirTemp("", "sampler")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	store, err := storage.Open(filepath.Join(folder, "study.db"))
	if err != nil {
		return nil, err
	}
	defer store.Close()
	s, err := search.Open(store, "bench", search.Options{Space: spaceOf(p.space), Seed: seed, First: p.first, NoPrior: !o.prior})
	if err != nil {
		return nil, err
	}
	for n := range lastCheckpoint() {
		trial, err := s.Ask()
		if err != nil {
			return nil, err
		}
		if err := s.Tell(trial, search.Outcome{State: search.Complete, Value: observe(trial.Point)}); err != nil {
			return nil, err
		}
		if o.judge && slices.Contains(checkpoints, n+1) {
			best, err := s.Best()
			if err != nil {
				return nil, err
			}
			picks = append(picks, best.Point)
		}
	}
	return picks, nil
}

func spaceOf(dimensions []dimension) search.Space {
	space := make(search.Space, len(dimensions))
	for i, d := range dimensions {
		switch {
		case d.Choices != nil:
			space[i] = search.Choice(d.Name, d.Choices...)
		case d.Step > 0:
			space[i] = search.Int(d.Name, int(d.Low), int(d.High), d.Step)
		default:
			space[i] = search.Float(d.Name, d.Low, d.High)
		}
		if d.Log {
			space[i] = space[i].Log()
		}
		if d.Parent != "" {
			space[i] = space[i].When(d.applies)
		}
	}
	return space
}
