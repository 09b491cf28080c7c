package report

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/parsetune/parsetune/study/summary"
)

type layout struct {
	Title  string
	Trees  int
	Faults []string
}

// TestInChromium has testdata/layout.js measure the pages at a desktop's width and a phone's.
func TestInChromium(t *testing.T) {
	program, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("chromium is not installed")
	}
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	ctx, cancel = chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(program))...)
	defer cancel()
	ctx, cancel = chromedp.NewContext(ctx)
	defer cancel()

	s, script := madeUpStudy(24), string(must(os.ReadFile("testdata/layout.js")))
	for name, c := range map[string]struct {
		page  []byte
		trees int
	}{"study": {must(Page(s, true)), 5}, "comparison": {must(Comparison([]summary.Study{s, s})), 0}} {
		path := filepath.Join(t.TempDir(), "report.html")
		must(0, os.WriteFile(path, c.page, 0o600))
		for _, width := range []int64{1280, 360} {
			must(0, chromedp.Do(ctx, chromedp.EmulateViewport(width, 800), chromedp.Navigate("file://"+path)))
			found := must(chromedp.Run(ctx, chromedp.Evaluate[layout](script)))
			if len(found.Faults) > 0 || found.Trees != c.trees || name == "study" && found.Title != s.Name {
				t.Errorf("%s at %d pixels: %+v", name, width, found)
			}
		}
	}
}
