package presets

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
)

func TestLookupPaper(t *testing.T) {
	gives := func(name string, width, height float64) {
		t.Helper()
		if paper, err := LookupPaper(name); err != nil || math.Abs(paper.Width-width)+math.Abs(paper.Height-height) > 0.01 {
			t.Fatalf("%q gives %+v, %v", name, paper, err)
		}
	}
	gives(" a4", 8.268, 11.693)
	gives("LETTER", 8.5, 11)
	random := rand.New(rand.NewPCG(1, 2))
	for unit, perInch := range map[string]float64{"mm": 25.4, "CM": 2.54, "in": 1, "pt": 72, "px": 96} {
		for range 40 {
			width, height := 1.1+random.Float64()*190, 1.1+random.Float64()*190
			gives(fmt.Sprintf("%fx%f%s", width*perInch, height*perInch, unit), width, height)
			gives(fmt.Sprintf("%f%s × %fin", width*perInch, unit, height), width, height)
		}
	}
	for _, name := range []string{"", "B5", "4x6", "4in", "0x6in", "4x201in", "NaNx6in", "-4x6in"} {
		if paper, err := LookupPaper(name); err == nil {
			t.Errorf("%q gives %+v", name, paper)
		}
	}
}

func FuzzLookupPaper(f *testing.F) {
	f.Add("100pxx150mm")
	f.Fuzz(func(t *testing.T, name string) {
		if p, err := LookupPaper(name); err == nil && (min(p.Width, p.Height) < 1 || max(p.Width, p.Height) > 200 || math.IsNaN(p.Width+p.Height)) {
			t.Errorf("%q gives %+v", name, p)
		}
	})
}
