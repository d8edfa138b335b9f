package actions

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/vera-browser/vera-browser/internal/atomicfile"
	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/imagediff"
)

// Region bounds a cluster of changed pixels.
type Region = imagediff.Region

// A result lists this many regions, and prints this many.
const listedRegions, printedRegions = 100, 8

// DiffInput is the input of Diff.
type DiffInput struct {
	Before     string   `json:"before" arg:"A" help:"an image file or a URL"`
	After      string   `json:"after" arg:"B" help:"an image file or a URL"`
	Out        string   `json:"out,omitempty" alias:"o,output" path:"out" help:"the PNG that shows the changes; by default a new file in the temporary folder"`
	Threshold  *float64 `json:"threshold,omitempty" help:"the colour distance, 0 to 1, up to which two pixels are the same (default 0.1)"`
	Tolerance  float64  `json:"tolerance,omitempty" help:"the percentage of pixels that may change (default 0)"`
	Target     string   `json:"target,omitempty" help:"one element of each page"`
	Mask       []string `json:"mask,omitempty" help:"paint over every match of this target in each page"`
	NoFullPage bool     `json:"noFullPage,omitempty" help:"only the first screen of each page"`
	Fresh      bool     `json:"fresh,omitempty" help:"use a throwaway context, without the running session's login"`
	Waiting
	Emulation
	Common
}

// Two files need no session.
func (in *DiffInput) passing() (passing, fresh bool) {
	return true, in.Fresh || namesPicture(in.Before) && namesPicture(in.After)
}

// DiffResult is how two pictures differ, in their own pixels.
type DiffResult struct {
	Differs       bool    `json:"differs"`
	ChangedPixels int     `json:"changedPixels"`
	Percent       float64 `json:"percent"`
	// Sizes holds the width and height of each picture.
	Sizes [2][2]int `json:"sizes"`
	// Regions are the largest of RegionCount.
	Regions     []Region `json:"regions,omitempty"`
	RegionCount int      `json:"regionCount"`
	// Path is the picture of the changes; there is none where no pixel changed.
	Path string `json:"path,omitempty"`
	Report
}

func (r DiffResult) String() string {
	size := fmt.Sprintf("%dx%d", r.Sizes[0][0], r.Sizes[0][1])
	if r.ChangedPixels == 0 {
		return "same: " + size
	}
	if r.Sizes[0] != r.Sizes[1] {
		size += fmt.Sprintf(" against %dx%d", r.Sizes[1][0], r.Sizes[1][1])
	}
	verdict := "within tolerance"
	if r.Differs {
		verdict = "different"
	}
	lines := []string{fmt.Sprintf("%s: %s changed (%d pixels), %s", verdict, r.share(), r.ChangedPixels, size)}
	for _, region := range r.Regions[:min(len(r.Regions), printedRegions)] {
		lines = append(lines, fmt.Sprintf("region %d,%d,%d,%d", region.X, region.Y, region.Width, region.Height))
	}
	if r.RegionCount > printedRegions {
		lines = append(lines, fmt.Sprintf("… and %d smaller", r.RegionCount-printedRegions))
	}
	return strings.Join(append(lines, r.Path), "\n")
}

func (r DiffResult) share() string {
	if r.Percent < 0.01 {
		return "under 0.01%"
	}
	return fmt.Sprintf("%.2f%%", r.Percent)
}

// Pictures returns the path of the picture of the changes.
func (r DiffResult) Pictures() []string {
	if r.Path == "" {
		return nil
	}
	return []string{r.Path}
}

// Diff compares two images or pages. Where they differ it returns both the result and an error with the code "differs".
func (s *Session) Diff(ctx context.Context, in DiffInput) (DiffResult, error) {
	return diffOp().call(ctx, s, in)
}

func diffOp() declaration[DiffInput, DiffResult] {
	return declaration[DiffInput, DiffResult]{
		Spec: Spec{
			Name: "diff", Group: "Observe", Timeout: time.Minute, ReadOnly: true,
			Summary:  "Compare two images or URLs, and fail where they differ",
			Examples: []string{"diff before.png after.png --out changes.png", "diff before.png localhost:5173 --viewport iphone-se"},
		},
		handle: runDiff,
	}
}

func runDiff(ctx context.Context, c *call, in *DiffInput) (result DiffResult, err error) {
	threshold := *cmp.Or(in.Threshold, new(imagediff.DefaultThreshold))
	if err := in.check(threshold); err != nil {
		return result, err
	}
	type loaded struct {
		picture image.Image
		err     error
	}
	sides := inParallel([]string{in.Before, in.After}, func(name string) (side loaded) {
		side.picture, side.err = loadForDiff(ctx, c, in, name)
		return side
	})
	if err := cmp.Or(sides[0].err, sides[1].err); err != nil {
		return result, err
	}
	found, err := imagediff.Compare(ctx, sides[0].picture, sides[1].picture, threshold)
	if err != nil {
		return result, err
	}
	result = DiffResult{
		ChangedPixels: found.Changed, Percent: 100 * float64(found.Changed) / float64(max(1, found.Total)),
		Regions: found.Regions[:min(len(found.Regions), listedRegions)], RegionCount: len(found.Regions),
	}
	for i, side := range sides {
		result.Sizes[i] = [2]int{side.picture.Bounds().Dx(), side.picture.Bounds().Dy()}
	}
	if found.Picture == nil {
		return result, nil
	}
	result.Path = cmp.Or(in.Out, c.caller.newOutputPath("diff", "png"))
	err = atomicfile.Write(result.Path, atomicfile.Shared, func(w io.Writer) error {
		return (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(w, found.Picture)
	})
	if result.Differs = result.Percent > in.Tolerance; err != nil || !result.Differs {
		return result, err
	}
	c.keepResult = true
	return result, fault.New(fault.Differs, "the pictures differ in %s of their pixels", result.share()).WithHint("see %s", result.Path)
}

func (in *DiffInput) check(threshold float64) error {
	switch {
	case strings.TrimSpace(in.Before) == "" || strings.TrimSpace(in.After) == "":
		return fault.New(fault.Usage, "a side is empty").WithHint("give two image files or URLs")
	case threshold < 0 || threshold > 1:
		return fault.New(fault.Usage, "--threshold cannot be %g", threshold).
			WithHint("give a colour distance from 0 to 1; --tolerance takes a percentage of the pixels")
	case in.Tolerance < 0 || in.Tolerance > 100:
		return fault.New(fault.Usage, "--tolerance cannot be %g", in.Tolerance).WithHint("give a percentage from 0 to 100")
	case in.Out != "" && !strings.EqualFold(filepath.Ext(in.Out), ".png"):
		return fault.New(fault.Usage, "the picture of the changes is a PNG").WithHint("give --out a name that ends in .png")
	}
	return nil
}

// namesPicture tells shots/a.png from localhost:3000/a.png.
func namesPicture(name string) bool {
	name = strings.ToLower(strings.TrimSpace(name))
	host, _, _ := strings.Cut(strings.TrimPrefix(name, filepath.VolumeName(name)), "/")
	isURL := strings.Contains(host, ":") && (host != name || strings.HasPrefix(name, "data:"))
	return !isURL && slices.Contains([]string{".png", ".jpg", ".jpeg", ".webp", ".gif"}, filepath.Ext(name))
}

// shootForDiff returns the path of a new screenshot.
func shootForDiff(ctx context.Context, c *call, in *DiffInput, url string) (string, error) {
	if _, err := c.emulation(in.Emulation); err != nil {
		return "", err
	}
	shot := ScreenshotInput{
		Visit:  Visit{URL: url, Waiting: in.Waiting, Emulation: in.Emulation},
		Target: in.Target, Mask: in.Mask, NoFullPage: in.NoFullPage,
	}
	// A file was most likely taken with the defaults; two pages would be caught at different moments of a spinner.
	if !namesPicture(in.Before) && !namesPicture(in.After) {
		shot.Animations = "disabled"
	}
	result, err := screenshotOp().handle(ctx, c, &shot)
	return result.Path, err
}

func loadForDiff(ctx context.Context, c *call, in *DiffInput, name string) (_ image.Image, err error) {
	var path string
	if namesPicture(name) {
		path, err = c.caller.path(strings.TrimSpace(name), false)
	} else if path, err = shootForDiff(ctx, c, in, name); err == nil {
		defer os.Remove(path)
	}
	if err != nil {
		return nil, err
	}
	own, err := os.Stat(path)
	if out, missing := os.Stat(in.Out); err == nil && missing == nil && os.SameFile(own, out) {
		return nil, fault.New(fault.Usage, "--out would overwrite %s", name).WithHint("name another file")
	}
	return imagediff.Load(path)
}
