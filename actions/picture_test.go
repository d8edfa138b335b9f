package actions_test

import (
	"fmt"
	"image"
	"image/color"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/vera-browser/vera-browser/actions"
	"github.com/vera-browser/vera-browser/internal/browsertest"
)

const noMargin = `<body style="margin:0">`

type rgb color.NRGBA

var (
	pureRed     = rgb{255, 0, 0, 255}
	pureLime    = rgb{0, 255, 0, 255}
	pureBlue    = rgb{0, 0, 255, 255}
	pureWhite   = rgb{255, 255, 255, 255}
	pureMagenta = rgb{255, 0, 255, 255}
)

func slab(colour string, height int, more ...string) string {
	return fmt.Sprintf(`<div style="height:%dpx;background:%s;%s"></div>`, height, colour, strings.Join(more, ";"))
}

func stripeColour(i int) rgb { return rgb{uint8(40 + i%200), uint8(30 + i/200*20), uint8(i * 37), 255} }

// stripes are count bands of 100 px, each of its own colour.
func stripes(count int) string {
	var html strings.Builder
	for i := range count {
		c := stripeColour(i)
		html.WriteString(slab(fmt.Sprintf("rgb(%d,%d,%d)", c.R, c.G, c.B), 100))
	}
	return html.String()
}

// photo is a screenshot under test.
type photo struct {
	image.Image
	t     *testing.T
	notes string
}

func loadPhoto(t *testing.T, path string) photo {
	t.Helper()
	file := must(os.Open(path))(t)
	defer file.Close()
	picture, _, err := image.Decode(file)
	return photo{Image: must(picture, err)(t), t: t}
}

func shoot(t *testing.T, s *actions.Session, in actions.ScreenshotInput) photo {
	t.Helper()
	if in.Out == "" {
		in.Out = t.TempDir()
	}
	in.Timeout = actions.None
	result := must(s.Screenshot(t.Context(), in))(t)
	p := loadPhoto(t, result.Path)
	if size := p.Bounds().Size(); size != image.Pt(result.Images[0].Width, result.Images[0].Height) {
		t.Errorf("the file is %v, and the result says %+v", size, result.Images[0])
	}
	p.notes = strings.Join(result.Notes, "\n")
	return p
}

// shootPage takes a one-shot of html.
func shootPage(t *testing.T, html string, in actions.ScreenshotInput) photo {
	t.Helper()
	in.URL = browsertest.NewSite(t).Page("/", html)
	return shoot(t, newSession(t), in)
}

func onDevice(name string) actions.ScreenshotInput {
	return actions.ScreenshotInput{Visit: actions.Visit{Emulation: actions.Emulation{Viewport: actions.List{name}}}}
}

func (p photo) colour(x, y int) rgb { return rgb(color.NRGBAModel.Convert(p.At(x, y)).(color.NRGBA)) }

func (p photo) is(width, height int) photo {
	p.t.Helper()
	if size := p.Bounds().Size(); size != image.Pt(width, height) {
		p.t.Fatalf("the picture is %v, want %dx%d; notes: %s", size, width, height, p.notes)
	}
	return p
}

func (p photo) has(x, y int, want rgb) photo {
	p.t.Helper()
	if got := p.colour(x, y); got != want {
		p.t.Errorf("%d,%d is %v, want %v", x, y, got, want)
	}
	return p
}

// runs checks where a colour is in a column: a start and a length for each stretch.
func (p photo) runs(x int, colour rgb, want ...int) photo {
	p.t.Helper()
	var got []int
	for y := range p.Bounds().Dy() {
		if p.colour(x, y) != colour {
			continue
		}
		if n := len(got); n > 0 && got[n-2]+got[n-1] == y {
			got[n-1]++
		} else {
			got = append(got, y, 1)
		}
	}
	if !slices.Equal(got, want) {
		p.t.Errorf("in column %d, %v is at %v, want %v", x, colour, got, want)
	}
	return p
}

func (p photo) count(colour rgb) (count int) {
	for y := range p.Bounds().Dy() {
		for x := range p.Bounds().Dx() {
			if p.colour(x, y) == colour {
				count++
			}
		}
	}
	return count
}

// striped checks every row of column x that lies wholly in one of count stripes, which begin at top.
func (p photo) striped(x int, top float64, count int, scale float64) photo {
	p.t.Helper()
	for y := range p.Bounds().Dy() {
		from, to := (float64(y)/scale-top)/100, (float64(y+1)/scale-top)/100
		if i := int(from); from >= 0 && i < count && to <= float64(i+1) && p.colour(x, y) != stripeColour(i) {
			p.t.Fatalf("%d,%d is %v, want stripe %d: %v", x, y, p.colour(x, y), i, stripeColour(i))
		}
	}
	return p
}

// noted checks that the notes have the words, or that there are none.
func (p photo) noted(words ...string) photo {
	p.t.Helper()
	if len(words) == 0 && p.notes != "" || slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(p.notes, word) }) {
		p.t.Errorf("the notes are %q, want %q", p.notes, words)
	}
	return p
}

func filesIn(t *testing.T, folder string) []string {
	t.Helper()
	return must(filepath.Glob(filepath.Join(folder, "*")))(t)
}
