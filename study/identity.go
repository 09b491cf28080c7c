package study

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/parsetune/parsetune/analysis/fault"
	"github.com/parsetune/parsetune/study/options"
	"github.com/parsetune/parsetune/study/summary"
)

// identity is what makes a study's scores comparable with each other, and so cannot change when it is resumed.
type identity struct {
	Data       map[string]string // a fingerprint for each role that has data
	Seed       uint64
	Validation string
	Scoring    options.Values
}

// scoringOf picks the settings that say what a score means.
func scoringOf(values options.Values) options.Values {
	return values.Only("tags", "metric", "punctuation")
}

// identify gives the identity that the command asks for. Where the command is silent, it is as before.
func (s *study) identify(before identity) identity {
	id := before
	id.Data = s.cfg.Data.fingerprints()
	if s.cfg.Seed != nil {
		id.Seed = *s.cfg.Seed
	}
	if s.cfg.Validation != "" {
		id.Validation = s.cfg.Validation
	}
	id.Scoring = id.Scoring.With(scoringOf(s.fixed))
	return id
}

func (s *study) checkIdentity() error {
	was := s.state.Identity
	now := s.identify(was)
	var changes []string
	for _, role := range roles {
		switch before, after := was.Data[role], now.Data[role]; {
		case before == after:
		case before == "":
			changes = append(changes, fmt.Sprintf("it had no %s data", role))
		case after == "":
			changes = append(changes, fmt.Sprintf("its %s data is not given", role))
		default:
			changes = append(changes, fmt.Sprintf("its %s data has changed", role))
		}
	}
	differs := func(what, before, after string) {
		if before != after {
			changes = append(changes, fmt.Sprintf("its %s was %s, not %s", what, before, after))
		}
	}
	differs("seed", strconv.FormatUint(was.Seed, 10), strconv.FormatUint(now.Seed, 10))
	differs("validation", was.Validation, now.Validation)
	for i, a := range was.Scoring {
		differs("setting "+a.Key, a.Value, now.Scoring[i].Value)
	}
	if len(changes) == 0 {
		return nil
	}
	return &fault.Error{
		File:   s.cfg.Dir,
		Cause:  fmt.Sprintf("this study cannot be resumed, as new scores would not compare with its old ones: %s", strings.Join(changes, "; ")),
		Remedy: "start a new study from its winner: " + summary.Quote(s.successorCommand()...),
	}
}

// successorCommand is this command, writing a new study that starts from this one.
func (s *study) successorCommand() []string {
	var command []string
	for i := 0; i < len(s.cfg.Command); i++ {
		switch flag, _, hasValue := strings.Cut(s.cfg.Command[i], "="); {
		case flag != "--out" && flag != "--from":
			command = append(command, s.cfg.Command[i])
		case !hasValue:
			i++
		}
	}
	dir := s.folder.path()
	return append(command, "--from", dir, "--out", dir+"-next")
}
