package storage

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"math"
	"time"

	"github.com/c-bata/goptuna"
)

// stateNames is how Optuna spells each goptuna.TrialState.
var stateNames = []string{
	goptuna.TrialStateRunning:  "RUNNING",
	goptuna.TrialStateComplete: "COMPLETE",
	goptuna.TrialStatePruned:   "PRUNED",
	goptuna.TrialStateFail:     "FAIL",
	goptuna.TrialStateWaiting:  "WAITING",
}

// encodeTime gives UTC without a zone, which Optuna's times never have.
func encodeTime(t time.Time) sql.NullString {
	return sql.NullString{String: t.UTC().Format("2006-01-02 15:04:05.000000"), Valid: !t.IsZero()}
}

// number is a float as Optuna stores it: only a finite one is in the value's column.
type number struct {
	value sql.NullFloat64
	kind  string
}

func encodeNumber(x float64) number {
	switch {
	case math.IsNaN(x):
		return number{kind: "NAN"}
	case math.IsInf(x, 1):
		return number{kind: "INF_POS"}
	case math.IsInf(x, -1):
		return number{kind: "INF_NEG"}
	}
	return number{sql.NullFloat64{Float64: x, Valid: true}, "FINITE"}
}

func (n number) decode() float64 {
	switch n.kind {
	case "NAN":
		return math.NaN()
	case "INF_POS":
		return math.Inf(1)
	case "INF_NEG":
		return math.Inf(-1)
	}
	return n.value.Float64
}

// decodeAttribute gives a JSON string's text. Other values stay JSON.
func decodeAttribute(stored string) string {
	var text string
	if json.Unmarshal([]byte(stored), &text) != nil {
		return stored
	}
	return text
}

// distribution is Optuna's JSON for a parameter's range.
type distribution struct {
	Name       string `json:"name"`
	Attributes bounds `json:"attributes"`
}

type bounds struct {
	Low     *float64 `json:"low,omitempty"`
	High    *float64 `json:"high,omitempty"`
	Step    float64  `json:"step,omitempty"`
	Log     bool     `json:"log,omitempty"`
	Choices []string `json:"choices,omitempty"`
}

const (
	floats  = "FloatDistribution"
	ints    = "IntDistribution"
	choices = "CategoricalDistribution"
)

func encodeDistribution(of any) (string, error) {
	var stored distribution
	switch d := of.(type) {
	case goptuna.UniformDistribution:
		stored = distribution{floats, bounds{Low: &d.Low, High: &d.High}}
	case goptuna.LogUniformDistribution:
		stored = distribution{floats, bounds{Low: &d.Low, High: &d.High, Log: true}}
	case goptuna.DiscreteUniformDistribution:
		stored = distribution{floats, bounds{Low: &d.Low, High: &d.High, Step: d.Q}}
	case goptuna.IntUniformDistribution:
		stored = distribution{ints, bounds{Low: new(float64(d.Low)), High: new(float64(d.High))}}
	case goptuna.StepIntUniformDistribution:
		stored = distribution{ints, bounds{Low: new(float64(d.Low)), High: new(float64(d.High)), Step: float64(d.Step)}}
	case goptuna.CategoricalDistribution:
		stored = distribution{choices, bounds{Choices: d.Choices}}
	default:
		return "", goptuna.ErrUnknownDistribution
	}
	text, err := json.Marshal(stored)
	return string(text), err
}

func decodeDistribution(text string) (any, error) {
	stored := distribution{Attributes: bounds{Low: new(0.0), High: new(0.0)}}
	if err := json.Unmarshal([]byte(text), &stored); err != nil {
		return nil, fmt.Errorf("reading the range %s: %w", text, err)
	}
	b := stored.Attributes
	switch {
	case stored.Name == choices:
		return goptuna.CategoricalDistribution{Choices: b.Choices}, nil
	case stored.Name == ints && b.Step > 0:
		return goptuna.StepIntUniformDistribution{Low: int(*b.Low), High: int(*b.High), Step: int(b.Step)}, nil
	case stored.Name == ints:
		return goptuna.IntUniformDistribution{Low: int(*b.Low), High: int(*b.High)}, nil
	case stored.Name != floats:
		return nil, fmt.Errorf("%w: %s", goptuna.ErrUnknownDistribution, stored.Name)
	case b.Log:
		return goptuna.LogUniformDistribution{Low: *b.Low, High: *b.High}, nil
	case b.Step > 0:
		return goptuna.DiscreteUniformDistribution{Low: *b.Low, High: *b.High, Q: b.Step}, nil
	}
	return goptuna.UniformDistribution{Low: *b.Low, High: *b.High}, nil
}
