package actions

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vera-browser/vera-browser/internal/capture"
	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/imaging"
	"github.com/vera-browser/vera-browser/internal/page"
	"github.com/vera-browser/vera-browser/internal/snapshot"
	"github.com/vera-browser/vera-browser/internal/target"
)

// ScreenshotInput is the input of Screenshot.
type ScreenshotInput struct {
	Visit
	Out            string   `json:"out,omitempty" alias:"o,output,path" path:"out" help:"the file, or a folder; always a folder for several viewports (default <temp>/vera-browser)"`
	FullPage       *bool    `json:"fullPage,omitempty" alias:"full" help:"all that a visitor would see by scrolling (the default)"`
	NoFullPage     bool     `json:"noFullPage,omitempty" help:"only what is on the screen"`
	Target         string   `json:"target,omitempty" alias:"selector" help:"one element"`
	Clip           string   `json:"clip,omitempty" help:"X,Y,W,H: a rectangle of the page, in CSS pixels"`
	Format         string   `json:"format,omitempty" enum:"png,jpeg,jpg,webp" help:"by default the extension of --out, or png"`
	Quality        *int     `json:"quality,omitempty" help:"1 to 100, for jpeg and webp (default 80)"`
	Scale          string   `json:"scale,omitempty" enum:"css,device" help:"a pixel for each CSS pixel, or for each of the device's (the default)"`
	MaxSide        int      `json:"maxSide,omitempty" help:"shrink a larger picture to this many pixels a side"`
	OmitBackground bool     `json:"omitBackground,omitempty" help:"transparent where the page sets no background"`
	Animations     string   `json:"animations,omitempty" enum:"allow,disabled" help:"disabled takes animations to their end and leaves out endless ones (default allow)"`
	Caret          string   `json:"caret,omitempty" enum:"hide,initial" help:"the text cursor (default hide)"`
	Mask           []string `json:"mask,omitempty" help:"paint every match of this target magenta"`
	Hide           []string `json:"hide,omitempty" help:"leave out every match of this target"`
	Annotate       bool     `json:"annotate,omitempty" help:"draw each control's ref on the picture"`
	Tiles          bool     `json:"tiles,omitempty" help:"pieces of at most 2,000 px a side, which a model can read"`
	Common
}

// Image is a picture's file.
type Image struct {
	Path     string `json:"path"`
	Viewport string `json:"viewport"`
	Format   string `json:"format"`
	Width    int    `json:"width"`
	Height   int    `json:"height"`
	// X and Y are a tile's place in the whole picture.
	X int `json:"x,omitempty"`
	Y int `json:"y,omitempty"`
	// Refs are the elements that Annotate has labelled. With tiles, the first has them all.
	Refs []snapshot.Ref `json:"refs,omitempty"`
	// Tiling is on the first tile of each viewport.
	Tiling *Tiling `json:"tiling,omitempty"`
}

// Tiling says how much of a page its tiles hold.
type Tiling = imaging.Tiling

// ScreenshotResult lists the pictures, by viewport and then by tile.
type ScreenshotResult struct {
	// Path is the first picture's.
	Path   string  `json:"path"`
	Images []Image `json:"images"`
	Report
}

func (r ScreenshotResult) String() string { return strings.Join(r.Pictures(), "\n") }

// Pictures returns the paths.
func (r ScreenshotResult) Pictures() (paths []string) {
	for _, image := range r.Images {
		paths = append(paths, image.Path)
	}
	return paths
}

// Screenshot saves a picture of the page for each viewport.
func (s *Session) Screenshot(ctx context.Context, in ScreenshotInput) (ScreenshotResult, error) {
	return screenshotOp().call(ctx, s, in)
}

func screenshotOp() declaration[ScreenshotInput, ScreenshotResult] {
	return declaration[ScreenshotInput, ScreenshotResult]{
		Spec: Spec{
			Name: "screenshot", Aliases: []string{"shot"}, Group: "Observe", Timeout: loadTimeout, ReadOnly: true,
			Summary: "Save a picture of the whole page, the viewport or an element, and print its path",
			Examples: []string{
				"screenshot localhost:5173 --viewport iphone-se",
				"screenshot localhost:5173 --viewport mobile,tablet,desktop --out shots",
				"screenshot --target '#cart' cart.png",
				"screenshot --tiles",
			},
		},
		words: func(in *ScreenshotInput, words []string) ([]string, error) {
			return takeOutputWord(&in.Out, words, ".png", ".jpg", ".jpeg", ".webp"), nil
		},
		handle: screenshot,
	}
}

func screenshot(ctx context.Context, c *call, in *ScreenshotInput) (result ScreenshotResult, err error) {
	options, err := in.options()
	if err != nil {
		return result, err
	}
	options.SettleLimit, options.Note, options.Progress = c.settleLimit(), c.note, c.progress
	visit := in.Visit
	if visit.Viewport, err = distinctViewports(visit.Viewport); err != nil {
		return result, err
	}
	files := screenshotFiles{c: c, out: in.Out, several: len(visit.Viewport) > 1, tiles: in.Tiles}
	encoding, err := in.encoding(&files)
	if err != nil {
		return result, err
	}
	defer files.discard()
	images := make([][]Image, max(1, len(visit.Viewport)))
	err = c.eachViewport(ctx, visit, func(ctx context.Context, i int, tab *page.Tab) error {
		shot, err := capture.Prepare(ctx, tab, options)
		if err != nil {
			return err
		}
		defer shot.Restore()
		if in.Tiles {
			images[i], err = files.saveTiles(ctx, tab, shot, encoding)
		} else {
			images[i], err = files.saveWhole(ctx, tab, shot, encoding)
		}
		if err == nil {
			images[i][0].Refs = shot.Refs
		}
		return err
	})
	if err != nil {
		return result, err
	}
	result.Images = slices.Concat(images...)
	result.Path = result.Images[0].Path
	return result, files.publish()
}

func (in *ScreenshotInput) options() (options capture.Options, err error) {
	options = capture.Options{
		ViewportOnly: in.NoFullPage || in.FullPage != nil && !*in.FullPage, CSSScale: in.Scale == "css", MaxSide: in.MaxSide, Tiled: in.Tiles,
		OmitBackground: in.OmitBackground, StopAnimations: in.Animations == "disabled", ShowCaret: in.Caret == "initial", Annotate: in.Annotate,
	}
	switch {
	case in.NoFullPage && in.FullPage != nil && *in.FullPage:
		return options, fault.New(fault.Usage, "--full-page and --no-full-page contradict each other").WithHint("give one of them")
	case in.Target != "" && in.Clip != "":
		return options, fault.New(fault.Usage, "--target and --clip each say what the picture shows").WithHint("give one of them")
	case in.MaxSide < 0:
		return options, fault.New(fault.Usage, "--max-side cannot be %d", in.MaxSide).WithHint("give a number of pixels, such as 2000")
	case in.Clip != "":
		if options.Clip, err = capture.ParseRect(in.Clip); err != nil {
			return options, err
		}
	}
	var errs [3]error
	options.Target, errs[0] = target.ParseOptional(in.Target)
	options.Mask, errs[1] = capture.ParseConcealed(in.Mask)
	options.Hide, errs[2] = capture.ParseConcealed(in.Hide)
	return options, cmp.Or(errs[:]...)
}

func formatNamed(name string) string {
	switch name = strings.ToLower(strings.TrimPrefix(name, ".")); name {
	case "jpg":
		return "jpeg"
	case "png", "jpeg", "webp":
		return name
	}
	return ""
}

// encoding returns the format that the flags and the file's name agree on. It is empty where neither names one.
func (in *ScreenshotInput) encoding(files *screenshotFiles) (encoding capture.Encoding, err error) {
	wrong := func(hint, format string, args ...any) (capture.Encoding, error) {
		return encoding, fault.New(fault.Usage, format, args...).WithHint("%s", hint)
	}
	extension := ""
	if !files.intoFolder() {
		extension = filepath.Ext(in.Out)
	}
	encoding.Format = cmp.Or(formatNamed(in.Format), formatNamed(extension))
	if in.Quality != nil {
		encoding.Quality, encoding.Format = *in.Quality, cmp.Or(encoding.Format, "jpeg")
	}
	switch {
	case slices.Contains([]string{".pdf", ".gif", ".svg", ".bmp", ".tif", ".tiff", ".avif", ".html"}, strings.ToLower(extension)):
		return wrong("end --out in .png, .jpg or .webp; `pdf` makes a PDF", "a screenshot cannot be a %s file", extension)
	case formatNamed(extension) != "" && formatNamed(extension) != encoding.Format:
		return wrong("leave out --format, or rename the file", "--format %s does not go with a %s file", in.Format, extension)
	case in.Quality != nil && (encoding.Quality < 1 || encoding.Quality > 100):
		return wrong("give 1 to 100", "--quality cannot be %d", encoding.Quality)
	case in.Quality != nil && encoding.Format == "png":
		return wrong("use jpeg or webp, or leave out --quality", "a PNG has no --quality")
	case in.OmitBackground && encoding.Format == "jpeg":
		return wrong("use png or webp", "a JPEG cannot be transparent, as --omit-background asks")
	case in.Tiles && encoding.Format == "webp":
		return wrong("use png or jpeg, or leave the format to --tiles", "tiles cannot be WebP")
	}
	return encoding, nil
}

// screenshotFiles names and writes a call's pictures. They appear together, or not at all.
type screenshotFiles struct {
	drafts
	c              *call
	out            string
	several, tiles bool
}

func (f *screenshotFiles) intoFolder() bool {
	return f.out == "" || namesFolder(f.out) || (f.several || f.tiles) && formatNamed(filepath.Ext(f.out)) == ""
}

// stem is the path of a viewport's pictures, without a tile's number and the extension.
func (f *screenshotFiles) stem(tab *page.Tab) string {
	stem, device := strings.TrimSuffix(f.out, filepath.Ext(f.out)), tab.Emulation().Device.Name
	switch {
	case f.out == "":
		stem = strings.TrimSuffix(f.c.caller.newOutputPath(tab.URL(), ""), ".")
	case f.intoFolder() && f.several:
		stem = filepath.Join(f.out, slug(tab.URL()))
	case f.intoFolder():
		stem = filepath.Join(f.out, strings.TrimSuffix(filepath.Base(f.c.caller.newOutputPath(tab.URL(), "")), "."))
	}
	if f.several {
		stem += "-" + device
	}
	return stem
}

func (f *screenshotFiles) extension(format string) string {
	if !f.intoFolder() {
		return filepath.Ext(f.out)
	}
	return "." + strings.Replace(format, "jpeg", "jpg", 1)
}

func (f *screenshotFiles) saveWhole(ctx context.Context, tab *page.Tab, shot *capture.Shot, encoding capture.Encoding) ([]Image, error) {
	if err := shot.Check(encoding); err != nil {
		return nil, err
	}
	image := Image{Viewport: tab.Emulation().Device.Name, Format: cmp.Or(encoding.Format, "png"), Width: shot.Size().X, Height: shot.Size().Y}
	image.Path = f.stem(tab) + f.extension(image.Format)
	return []Image{image}, f.write(image.Path, func(w io.Writer) error { return shot.Write(ctx, w, encoding) })
}

func (f *screenshotFiles) saveTiles(ctx context.Context, tab *page.Tab, shot *capture.Shot, encoding capture.Encoding) (images []Image, err error) {
	tiles, tiling, err := shot.Tiles(ctx, encoding)
	if err != nil {
		return nil, err
	}
	stem := f.stem(tab)
	for i, tile := range tiles {
		images = append(images, Image{
			Path: fmt.Sprintf("%s-%02d%s", stem, i+1, f.extension(tile.Format)), Viewport: tab.Emulation().Device.Name, Format: tile.Format,
			Width: tile.Pixels.Dx(), Height: tile.Pixels.Dy(), X: tile.Pixels.Min.X, Y: tile.Pixels.Min.Y,
		})
		err := f.write(images[i].Path, func(w io.Writer) error {
			_, err := w.Write(tile.Data)
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	images[0].Tiling = &tiling
	return images, nil
}
