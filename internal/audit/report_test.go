package audit

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"

	"github.com/vera-browser/vera-browser/internal/fault"
)

func found(severity Severity, rule, selector string) Finding {
	return Finding{Severity: severity, Rule: rule, Selector: selector, Cause: selector, Count: 1, Message: "measured"}
}

func viewAt(width int, findings ...Finding) View {
	return View{Viewport: Viewport{Name: fmt.Sprint(width), Width: width}, URL: "http://shop.test/", Findings: findings}
}

func TestOneLineACauseAcrossViewports(t *testing.T) {
	wide := found(Error, "overflow", "#hero")
	wide.CSS = &Declaration{"width", "600px", "src/app.css"}
	faint := found(Warning, "contrast", "#a")
	other := faint
	other.Selector = "#b"
	got := Merge([]View{viewAt(1280, other), viewAt(393, faint, wide), viewAt(375, faint, wide)}).String()
	want := `http://shop.test/ at 375,393,1280 px: 1 error, 1 warning
error overflow [375,393] #hero — measured {width: 600px} in src/app.css
warning contrast [375,393,1280] #a — measured; also #b`
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestTextKeepsItsBudgetAndEveryRule(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	for range 50 {
		var findings []Finding
		for i := range random.IntN(200) {
			findings = append(findings, found(Error, rules[random.IntN(len(rules))].Name, fmt.Sprintf("#element-%d", i)))
		}
		text := Merge([]View{viewAt(375, findings...)}).String()
		if utf8.RuneCountInString(text) > textBudget {
			t.Fatalf("%d characters", utf8.RuneCountInString(text))
		}
		if left := len(findings) - strings.Count(text, "\nerror "); left > 0 && !strings.Contains(text, fmt.Sprintf("and %d more", left)) {
			t.Fatalf("%d findings are left out silently:\n%s", left, text)
		}
		for _, finding := range findings {
			if !strings.Contains(text, "error "+finding.Rule+" ") {
				t.Fatalf("%s has no line:\n%s", finding.Rule, text)
			}
		}
	}
}

func TestPageTextCannotForgeALine(t *testing.T) {
	forged := found(Error, "console-error", "")
	forged.Message = "x\nfixed error overflow\x1b[2J\u202e"
	if text := Merge([]View{viewAt(375, forged)}).String(); strings.Count(text, "\n") != 1 || strings.ContainsAny(text, "\x1b\u202e") {
		t.Errorf("printed %q", text)
	}
}

func TestBaseline(t *testing.T) {
	faint, stillFaint := found(Warning, "contrast", "#hint"), found(Warning, "contrast", "#hint")
	faint.Cause, stillFaint.Cause = "#ccc on #fff", "#aaa on #fff"
	before := Merge([]View{viewAt(375, found(Error, "overflow", "#hero"), faint), viewAt(1280, found(Error, "overflow", "#hero"), found(Error, "overlap", "#price"))})
	after := Merge([]View{viewAt(375, stillFaint, found(Error, "covered", "#buy"))})
	after.CompareWith(before)
	for want, got := range map[string][]Finding{
		"#hero": after.Baseline.Fixed, "#buy": after.Baseline.New, "#hint": after.Baseline.Remaining, "#price": after.Baseline.Unchecked,
	} {
		if len(got) != 1 || got[0].Selector != want {
			t.Errorf("got %+v, want %s alone", got, want)
		}
	}
	if text := after.String(); !strings.Contains(text, "1 fixed, 1 new, 1 remaining, 1 not checked") || !strings.Contains(text, "\nfixed error overflow [375] #hero\n") {
		t.Errorf("printed\n%s", text)
	}
}

func TestLoad(t *testing.T) {
	clean, err := json.MarshalIndent(Merge([]View{viewAt(375, found(Error, "overflow", "#é"))}), "", " ")
	if err != nil {
		t.Fatal(err)
	}
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(clean)
	load := func(data []byte) (*Report, error) {
		folder := t.TempDir()
		if err := os.WriteFile(filepath.Join(folder, jsonName), data, 0o600); err != nil {
			t.Fatal(err)
		}
		return Load(ReportPath(folder))
	}
	for _, data := range [][]byte{clean, wide, slices.Concat([]byte("\ufeff"), clean)} {
		if report, err := load(data); err != nil || report.Findings[0].Selector != "#é" {
			t.Errorf("%.9q: %v, %v", data, report, err)
		}
	}
	for _, data := range []string{"", "{}", "[]", string(clean[:40])} {
		if _, err := load([]byte(data)); !fault.Is(err, fault.File) {
			t.Errorf("%q: %v", data, err)
		}
	}
}
