package actions_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/vera-browser/vera-browser/actions"
	"github.com/vera-browser/vera-browser/internal/browsertest"
	"github.com/vera-browser/vera-browser/internal/fault"
)

func TestDiffOfPagesAndFiles(t *testing.T) {
	t.Parallel()
	s, site, folder := newSession(t), browsertest.NewSite(t), t.TempDir()
	const shared = `<body style="margin:0"><h1 style="margin:0;height:1000px">Shop</h1>`
	old := site.Page("/old.png", shared)
	changed := site.Page("/new", shared+`<div style="position:absolute;left:40px;top:900px;width:128px;height:100px;background:red"></div>`)
	saved, out := filepath.Join(folder, "old.png"), filepath.Join(folder, "changes.png")
	must(s.Screenshot(t.Context(), actions.ScreenshotInput{Visit: actions.Visit{URL: old}, Out: saved}))(t)

	if same := must(s.Diff(t.Context(), actions.DiffInput{Before: saved, After: old}))(t); same.String() != "same: 1280x1000" {
		t.Errorf("a page and its own screenshot: %s", same)
	}
	result, err := s.Diff(t.Context(), actions.DiffInput{Before: old, After: changed, Out: out})
	failsWith(t, err, fault.Differs, "1.00%", out)
	if want := []actions.Region{{X: 40, Y: 900, Width: 128, Height: 100}}; !slices.Equal(result.Regions, want) {
		t.Errorf("got %s", result)
	}

	// Files need no browser.
	offline := newSession(t, actions.Config{Chrome: filepath.Join(folder, "absent")})
	if result := must(offline.Diff(t.Context(), actions.DiffInput{Before: saved, After: out, Out: filepath.Join(folder, "b.png"), Tolerance: 5}))(t); result.ChangedPixels == 0 {
		t.Errorf("the picture of the changes shows none: %s", result)
	}
	before := must(os.ReadFile(saved))(t)
	_, err = offline.Diff(t.Context(), actions.DiffInput{Before: saved, After: out, Out: saved})
	failsWith(t, err, fault.Usage, "overwrite")
	if !slices.Equal(before, must(os.ReadFile(saved))(t)) {
		t.Error("an input was overwritten")
	}
	_, err = offline.Diff(t.Context(), actions.DiffInput{Before: saved, After: "absent.png"})
	failsWith(t, err, fault.File, "absent.png")
	_, err = offline.Diff(t.Context(), actions.DiffInput{Before: saved, After: saved, Threshold: new(5.0)})
	failsWith(t, err, fault.Usage, "0 to 1")
}
