package study

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/parsetune/parsetune/study/options"
	"github.com/parsetune/parsetune/study/summary"
	"github.com/parsetune/parsetune/trainer/settings"
)

// readEdits takes the user's values and ranges from options.yaml, under those of the command.
// A chosen value that differs from what the study wrote is the user's too.
func (s *study) readEdits() error {
	file := options.File{Fixed: s.fixed}
	path := s.folder.path(optionsFile)
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		if file, err = options.Read(path); err != nil {
			return err
		}
	}
	edited := slices.DeleteFunc(file.Chosen, func(a settings.Assignment) bool {
		return slices.ContainsFunc(s.state.Written, func(w options.File) bool { return slices.Contains(w.Chosen, a) })
	})
	s.fixed = file.Fixed.With(edited).With(s.cfg.Options.Fixed)
	s.ranges = map[string]options.Range{}
	for _, r := range file.Search {
		same := func(w options.Range) bool { return w.Key == r.Key && slices.Equal(w.Values, r.Values) }
		if !slices.ContainsFunc(s.state.Written, func(w options.File) bool { return slices.ContainsFunc(w.Search, same) }) {
			s.ranges[r.Key] = r
		}
	}
	for _, r := range s.cfg.Options.Search {
		s.ranges[r.Key] = r
	}
	return nil
}

// refreshOptions takes up edits made while the study ran, and rewrites options.yaml.
// A slip in the file must not cost the night, so it is only reported.
func (s *study) refreshOptions() error {
	if err := s.readEdits(); err != nil {
		s.cfg.Say(fmt.Sprintf("%s is left as it is, and the study goes on without its latest edits:\n%v", optionsFile, err))
		return nil
	}
	file := options.File{Fixed: s.fixed}
	var own options.File // the part of file that is not the user's
	for _, e := range s.engines {
		file.Chosen = file.Chosen.With(s.standing(e).Settings)
	}
	if best := s.state.Best; best != nil {
		file.Chosen = file.Chosen.With(options.Values{{Key: "engine", Value: best.Engine}})
	}
	own.Chosen = file.Chosen
	for _, r := range s.rangesToCome() {
		file.Search = append(file.Search, r)
		if _, isUsers := s.ranges[r.Key]; !isUsers {
			own.Search = append(own.Search, r)
		}
	}
	if err := s.change(func(st *state) { st.Written = append(st.Written, own) }); err != nil {
		return err
	}
	err := s.folder.write(optionsFile, file.Format(
		"The settings of this study. Edit them and run the same tune command again: the phases still to come take up",
		`your edits. A value that you change under "chosen" becomes your own, and moves to "fixed".`))
	if err != nil {
		return err
	}
	return s.change(func(st *state) { st.Written = []options.File{own} })
}

// takeCommandsOptions moves the command's values into options.yaml, where the user may change them as the study runs.
func (s *study) takeCommandsOptions() error {
	err := s.refreshOptions()
	s.cfg.Options = options.File{}
	return err
}

// rangesToCome lists what the unfinished phases will search, and every range of the user's.
func (s *study) rangesToCome() (ranges []options.Range) {
	for _, key := range settings.Keys() {
		r, isUsers := s.ranges[key.Name]
		if !isUsers && s.state.Plan != nil && s.isToCome(neuralEngine, key.Phase) {
			r = s.rangeOf(key, s.state.Plan.Engines[settings.EngineNeural])
		}
		if len(r.Values) > 0 {
			ranges = append(ranges, r)
		}
	}
	return ranges
}

// writeWinner writes a phase's option file, from which train repeats the winner.
func (s *study) writeWinner(row *summary.Phase, winner options.Values, steps int, seed uint64) error {
	row.Options = row.Engine + "-" + row.Name + roundSuffix(row.Round) + ".yaml"
	if !isNeural(winner) {
		if err := s.writeMaltFiles(row.Options, winner); err != nil {
			return err
		}
	}
	file := options.File{Chosen: winner, Steps: steps, Seed: &seed}
	return s.folder.write(row.Options, file.Format(
		fmt.Sprintf("The settings that the %s engine had after its %s phase. To train a model with them:", row.Engine, row.Name),
		"  parsetune train TRAIN --options "+row.Options+" --out FILE"))
}

func roundSuffix(round int) string {
	if round == 1 {
		return ""
	}
	return fmt.Sprintf("-%d", round)
}

// Winner gives the best settings of the study in dir, with its user's own, as the start of another.
func Winner(dir string) (options.Values, error) {
	if _, err := summary.ReadStatus(dir); err != nil {
		return nil, err
	}
	file, err := options.Read(filepath.Join(dir, optionsFile))
	return file.Chosen.With(file.Fixed), err
}
