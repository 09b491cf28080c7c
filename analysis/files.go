package analysis

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/parsetune/parsetune/analysis/conllu"
	"github.com/parsetune/parsetune/analysis/fault"
)

var (
	treebankName = regexp.MustCompile(`(?i)\.conll[ux]?(\.gz)?$`)
	devName      = regexp.MustCompile(`(?i)(^|\PL)(dev|devel|development|valid|validation)(\PL|$)`)
	testName     = regexp.MustCompile(`(?i)(^|\PL)(test|testing)(\PL|$)`)
)

// findFiles expands folders, and drops a file that is named twice.
func (t *Treebank) findFiles(paths []string) (files []string, err error) {
	if len(paths) == 0 {
		return nil, &fault.Error{Cause: "no treebank was given", Remedy: "name a CoNLL-U or CoNLL-X file, or a folder of them"}
	}
	var errs []error
	var seen []os.FileInfo
	for _, path := range paths {
		found, err := t.expand(path)
		errs = append(errs, err)
		for _, file := range found {
			info, err := os.Stat(file)
			if err == nil && slices.ContainsFunc(seen, func(other os.FileInfo) bool { return os.SameFile(info, other) }) {
				t.notef("%s is given twice, and is read once", file)
				continue
			}
			files, seen = append(files, file), append(seen, info)
		}
	}
	isTest := func(path string) bool { return testName.MatchString(filepath.Base(path)) }
	if i := slices.IndexFunc(files, isTest); i >= 0 && slices.ContainsFunc(files, func(path string) bool { return !isTest(path) }) {
		t.notef("%s is named like test data, but is used with the other files; to keep it out of training, give it with --test", files[i])
	}
	return files, errors.Join(errs...)
}

// expand gives a folder's training files, as in a Universal Dependencies release: those not named dev or test.
// Where there are none, it falls back on the dev files, and last on the test files.
func (t *Treebank) expand(path string) ([]string, error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return []string{path}, nil // reading it will tell what is wrong
	}
	names, err := treebankFiles(path, "")
	if err != nil {
		return nil, err
	}
	var train, dev, test []string
	for _, name := range names {
		switch file := filepath.Join(path, name); {
		case testName.MatchString(name):
			test = append(test, file)
		case devName.MatchString(name):
			dev = append(dev, file)
		default:
			train = append(train, file)
		}
	}
	switch {
	case len(names) == 0:
		return nil, &fault.Error{File: path, Cause: "the folder has no .conllu, .conll or .conllx files", Remedy: "name the files themselves"}
	case train == nil && dev == nil:
		t.notef("%s has only files named like test data, so those are used", path)
		train, test = test, nil
	case train == nil:
		t.notef("%s has no training files, so its dev files are used", path)
		train, dev = dev, nil
	}
	t.DevFiles, t.TestFiles = append(t.DevFiles, dev...), append(t.TestFiles, test...)
	if held := slices.Concat(dev, test); len(held) > 0 {
		t.notef("not trained on, being named like dev or test data: %s", strings.Join(held, ", "))
	}
	return train, nil
}

// treebankFiles lists names relative to root. It looks in subfolders only where a folder has no treebank files of its own,
// because a release keeps the sources of its test file in one.
func treebankFiles(root, folder string) ([]string, error) {
	entries, err := os.ReadDir(filepath.Join(root, folder))
	if err != nil {
		return nil, conllu.PathFault(filepath.Join(root, folder), err)
	}
	var names, subfolders []string
	for _, entry := range entries {
		switch name := entry.Name(); {
		case strings.HasPrefix(name, "."):
		case entry.IsDir():
			subfolders = append(subfolders, filepath.Join(folder, name))
		case treebankName.MatchString(name):
			names = append(names, filepath.Join(folder, name))
		}
	}
	if names != nil {
		return names, nil
	}
	for _, subfolder := range subfolders {
		below, err := treebankFiles(root, subfolder)
		if err != nil {
			return nil, err
		}
		names = append(names, below...)
	}
	return names, nil
}
