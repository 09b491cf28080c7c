package search

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/c-bata/goptuna"
)

// distribution is the parameter in goptuna's terms. It has no logarithmic integers: those are floats that are whole.
func (p Param) distribution() any {
	switch {
	case p.isChoice():
		return goptuna.CategoricalDistribution{Choices: p.choices}
	case p.log:
		return goptuna.LogUniformDistribution{Low: p.low, High: p.high}
	case p.step > 0:
		return goptuna.StepIntUniformDistribution{Low: int(p.low), High: int(p.high), Step: int(p.step)}
	}
	return goptuna.UniformDistribution{Low: p.low, High: p.high}
}

func (s Space) distributions() map[string]any {
	all := make(map[string]any, len(s))
	for _, p := range s {
		all[p.name] = p.distribution()
	}
	return all
}

// internal is goptuna's number for one of the parameter's values.
func (p Param) internal(text string) float64 {
	if p.isChoice() {
		return float64(slices.Index(p.choices, text))
	}
	x, _ := strconv.ParseFloat(text, 64) // a value of the parameter is a number
	return x
}

func (p Param) suggest(trial *goptuna.Trial) (string, error) {
	switch {
	case p.isChoice():
		return trial.SuggestCategorical(p.name, p.choices)
	case p.log:
		x, err := trial.SuggestLogFloat(p.name, p.low, p.high)
		return formatNumber(x), err
	case p.step > 0:
		n, err := trial.SuggestStepInt(p.name, int(p.low), int(p.high), int(p.step))
		return strconv.Itoa(n), err
	}
	x, err := trial.SuggestFloat(p.name, p.low, p.high)
	return formatNumber(x), err
}

// complete adds to point each parameter that applies and is missing, with the value that trial suggests.
func (s Space) complete(point Point, trial *goptuna.Trial) (err error) {
	sampled := false
	for _, p := range s {
		if _, given := point[p.name]; given || !p.appliesTo(point) {
			continue
		}
		if !sampled {
			if err := trial.CallRelativeSampler(); err != nil {
				return err
			}
			sampled = true
		}
		if point[p.name], err = p.suggest(trial); err != nil {
			return err
		}
	}
	return nil
}

// waiting makes a queued trial that holds point exactly. goptuna's own queue would silently replace a value that
// is at the top of a stepped range, or outside its range.
func (s Space) waiting(point Point) (goptuna.FrozenTrial, error) {
	trial := goptuna.FrozenTrial{State: goptuna.TrialStateWaiting, InternalParams: map[string]float64{}, Distributions: map[string]any{}}
	for name := range point {
		if !slices.ContainsFunc(s, func(p Param) bool { return p.name == name }) {
			return trial, fmt.Errorf("%s is not in the search's space", name)
		}
	}
	for _, p := range s {
		if text, given := point[p.name]; given && p.appliesTo(point) {
			wide, err := p.including(text)
			if err != nil {
				return trial, err
			}
			trial.InternalParams[p.name], trial.Distributions[p.name] = wide.internal(text), wide.distribution()
		}
	}
	return trial, nil
}

func pointOf(trial goptuna.FrozenTrial) Point {
	point := make(Point, len(trial.Params))
	for name, value := range trial.Params {
		if x, isFloat := value.(float64); isFloat {
			point[name] = formatNumber(x)
		} else {
			point[name] = fmt.Sprint(value)
		}
	}
	return point
}
