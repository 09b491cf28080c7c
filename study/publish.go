package study

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/parsetune/parsetune/analysis/conllu"
	"github.com/parsetune/parsetune/study/report"
	"github.com/parsetune/parsetune/study/summary"
	"github.com/parsetune/parsetune/study/worker"
	"github.com/parsetune/parsetune/trainer/settings"
)

// status takes a snapshot.
func (s *study) status(state summary.State) summary.Status {
	s.mu.Lock()
	defer s.mu.Unlock()
	status := summary.Status{
		Version: summary.Version, State: state, Host: thisHost(), Updated: time.Now().Truncate(time.Second), Metric: s.data.Scoring.Metric,
		BudgetSeconds: s.state.Budget.Seconds(), SpentSeconds: s.clock.now().Seconds(),
		Phases: append([]summary.Phase{}, s.state.Rows...),
	}
	if s.state.Plan != nil {
		status.Device = s.state.Plan.Device
	}
	if s.current != nil {
		status.Current = new(*s.current)
		status.Current.Running = []summary.Activity{}
		for _, activity := range s.running {
			status.Current.Running = append(status.Current.Running, *activity)
		}
	}
	if best := s.state.Best; best != nil {
		status.Model, status.Delivered = s.folder.path(summary.ModelFile), s.delivered()
		if !best.Projected && len(s.data.Folds) > 0 {
			status.Best = new(best.Score)
		}
	}
	return status
}

// delivered is nil unless parser.model comes from a final phase.
func (s *study) delivered() *summary.Delivered {
	best := s.state.Best
	if best.Final == 0 || s.state.Engines[best.Engine].Final == nil {
		return nil
	}
	d := *s.state.Engines[best.Engine].Final
	for name, other := range s.state.Engines {
		if rival := other.Final; name != best.Engine && rival != nil {
			d.Rival = &summary.Rival{Engine: name, LAS: rival.LAS, TestLAS: rival.TestLAS, WordsPerSecond: rival.WordsPerSecond}
		}
	}
	return &d
}

// keepPublishing shows the status every second. It stores it, with the time spent, often enough that a kill
// forgets no more than a second or a two-hundredth of it.
func (s *study) keepPublishing(ctx context.Context, halt func(error)) {
	for n, due := 0, 0; n == 0 || worker.Pause(ctx, tick); n++ {
		if n == due {
			due += clamp(n/200, 1, 30)
			if _, err := s.publishStatus(summary.Running, ""); err != nil {
				halt(err)
			}
		}
		s.cfg.Watch(s.status(summary.Running))
	}
}

func (s *study) publishStatus(state summary.State, reason string) (summary.Status, error) {
	s.publishing.Lock()
	defer s.publishing.Unlock()
	status := s.status(state)
	status.Reason = reason
	return status, cmp.Or(s.put(spentRecord, seconds(status.SpentSeconds)), writeJSON(s.folder, summary.StatusFile, status))
}

func writeJSON[T any](f *folder, name string, value T) error {
	text, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return f.write(name, append(text, '\n'))
}

// conclude records how the work ended.
func (s *study) conclude(cause error) (summary.Status, error) {
	state, reason := summary.Stopped, ""
	switch {
	case s.state.Done:
		state = summary.Done
		_ = os.RemoveAll(s.folder.path(scratchDir)) // what is left only takes up room
	case errors.Is(cause, errStopped):
		cause, reason = nil, "it was asked to stop after "+s.cfg.StopAfter
	case errors.Is(cause, context.Canceled):
		reason = "it was interrupted"
	default:
		reason, _, _ = strings.Cut(cause.Error(), "\n")
	}
	status, err := s.publishStatus(state, reason)
	return status, cmp.Or(cause, err, s.publishSummary(status))
}

// publishSummary writes all that a report draws, and the report.
func (s *study) publishSummary(status summary.Status) error {
	absolute, _ := filepath.Abs(s.cfg.Dir)
	results := summary.Study{
		Status: status, Name: filepath.Base(absolute), Command: s.cfg.Command, Seed: s.state.Identity.Seed,
		Inputs: s.cfg.Data.inputs(), Validation: s.describeValidation(), Profile: s.profile, Scoring: s.data.Scoring,
	}
	_, reasons := settings.Start(s.taught)
	for _, reason := range reasons {
		results.Decisions = append(results.Decisions, summary.Decision{Setting: strings.Join(reason.Written(), ", "), Reason: reason.Why})
	}
	for _, row := range status.Phases {
		var record phaseRecord
		if _, err := s.get(phaseRecords+phaseID(row.Engine, row.Name, row.Round), &record); err != nil {
			return err
		}
		results.Trials = append(results.Trials, record.Trials...)
		results.Importances = append(results.Importances, record.Importances...)
	}
	var predicted []conllu.Sentence
	if found, err := s.get(sampleRecord, &predicted); err != nil {
		return err
	} else if found {
		results.Sample = s.sampleOf(predicted)
	}
	if err := writeJSON(s.folder, summary.SummaryFile, results); err != nil {
		return err
	}
	earlier, _ := os.ReadFile(s.folder.path(summary.ReportFile)) // there is none before the first phase ends
	page, err := report.Page(results, report.AllowsExamples(earlier))
	if err != nil {
		return err
	}
	return s.folder.write(summary.ReportFile, page)
}

func (s *study) sampleOf(predicted []conllu.Sentence) *summary.Sample {
	fold := s.data.Folds[0]
	sample := &summary.Sample{Gold: s.data.Pick(slices.Concat(fold.Search, fold.Held)[:len(predicted)]), Predicted: predicted}
	known := map[string]bool{}
	for _, sentence := range s.data.Pick(fold.Train) {
		for _, word := range sentence.Words {
			known[word.Form] = true
		}
	}
	for _, sentence := range sample.Gold {
		for _, word := range sentence.Words {
			if !known[word.Form] {
				known[word.Form], sample.Unseen = true, append(sample.Unseen, word.Form)
			}
		}
	}
	return sample
}
