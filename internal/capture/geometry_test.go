package capture

import (
	"fmt"
	"math/rand/v2"
	"testing"
)

func TestParseRect(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 300 {
		want := Rect{random.Float64() * 1e5, float64(random.IntN(1e6)), 1 + random.Float64()*1e4, float64(1 + random.IntN(1e4))}
		text := fmt.Sprintf([]string{"%v,%v,%v,%v", " %v, %v, %vpx, %vpx ", "%v %v %v %v"}[i%3], want.X, want.Y, want.Width, want.Height)
		if got, err := ParseRect(text); err != nil || *got != want {
			t.Fatalf("%q gives %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "1,2,3", "1,2,3,4,5", "-1,0,5,5", "0,0,0,5", "0,0,NaN,5", "0,0,Inf,5", "0,0,1e300,5", "a,b,c,d"} {
		if got, err := ParseRect(text); err == nil {
			t.Errorf("%q gives %v", text, got)
		}
	}
}

func FuzzParseRect(f *testing.F) {
	f.Add("0,800,400.5,300px")
	f.Fuzz(func(t *testing.T, text string) {
		if r, err := ParseRect(text); err == nil && (r.empty() || !(Rect{0, 0, 1 << 26, 1 << 26}).holds(*r)) {
			t.Errorf("%q gives %v", text, r)
		}
	})
}
