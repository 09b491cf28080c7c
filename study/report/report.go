// Package report draws studies' results as one HTML page that needs no network and no script, and exports them as CSV.
package report

import (
	"bytes"
	"embed"
	"html/template"
	"strings"

	"github.com/parsetune/parsetune/study/summary"
)

//go:embed page
var files embed.FS

func render[T any](name string, view T) ([]byte, error) {
	pages, err := template.New("").Funcs(helpers).ParseFS(files, "page/*")
	if err != nil {
		return nil, err
	}
	var page bytes.Buffer
	err = pages.ExecuteTemplate(&page, name, view)
	return page.Bytes(), err
}

// studyView is what study.html draws.
type studyView struct {
	summary.Study
	Headline headline
	Gains    []gainTable
	Heaps    *chart
	Searches []searchView
	Mistakes *mistakes
	Examples bool
}

// Page draws one study. Without examples, the page holds none of the treebank's words.
func Page(s summary.Study, examples bool) ([]byte, error) {
	return render("study.html", studyView{
		Study: s, Headline: headlineOf(s.Status), Gains: gainTables(s), Heaps: heapsChart(s.Profile),
		Searches: searchViews(s), Mistakes: mistakesOf(s, examples), Examples: examples,
	})
}

// AllowsExamples is false for a page that was drawn without examples: the one that replaces it should have none either.
func AllowsExamples(page []byte) bool {
	return !bytes.Contains(page, []byte("<body data-no-examples>"))
}

// Made reports whether a file that begins with start is one of this package's pages or tables.
func Made(start string) bool {
	for _, mark := range []string{
		`<!DOCTYPE html><html lang="en" data-made-by="parsetune">`, strings.Join(studyColumns, ","), strings.Join(trialColumns, ","),
	} {
		if strings.HasPrefix(start, mark) {
			return true
		}
	}
	return false
}
