package settings

import (
	"fmt"
	"math"
	"strconv"
)

func number[T int | float64](name string, field func(*Settings) *T, byDefault T, valid Range, help string) Key {
	kind := Real
	if T(1)/2 == 0 {
		kind = Whole
	}
	return Key{
		Name: name, Help: help, Kind: kind, Default: formatNumber(float64(byDefault)), Valid: valid,
		read: func(s *Settings) string { return formatNumber(float64(*field(s))) },
		assign: func(s *Settings, valid string) {
			value, _ := strconv.ParseFloat(valid, 64)
			*field(s) = T(value)
		},
	}
}

func formatNumber(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }

func (k Key) checkNumber(text string, refuse func(remedy string) error) error {
	kind := "a number"
	if k.Kind == Whole {
		kind = "a whole number"
	}
	use := fmt.Sprintf("use %s from %s to %s", kind, formatNumber(k.Valid.Low), formatNumber(k.Valid.High))
	value, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(value) {
		return refuse(use + ", such as " + k.Default)
	}
	nearest := max(k.Valid.Low, min(k.Valid.High, value))
	if k.Kind == Whole {
		nearest = math.Round(nearest)
	}
	if nearest != value {
		return refuse(fmt.Sprintf("the nearest valid value is %s; %s", formatNumber(nearest), use))
	}
	return nil
}

// searched has phase search from low to high.
func (k Key) searched(phase string, low, high float64) Key {
	k.Phase, k.Search = phase, Range{low, high}
	return k
}

func (k Key) inSteps(step int) Key {
	k.Step = step
	return k
}

func (k Key) logarithmic() Key {
	k.Log = true
	return k
}
