package actions

import (
	"cmp"
	"context"
	"io"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/page"
	"github.com/vera-browser/vera-browser/internal/record"
)

const (
	defaultFPS, maxFPS = 10, 30
	// encodeTimeout is the default for saving a recording or a trace.
	encodeTimeout = 5 * time.Minute
)

// RecordStartInput is the input of RecordStart.
type RecordStartInput struct {
	Out string `json:"out,omitempty" arg:"FILE" alias:"o,output,path" path:"out" help:"a .webm, .mp4 or .gif file, or a folder; 'record stop' can name it too"`
	FPS int    `json:"fps,omitempty" help:"frames a second, 1 to 30 (default 10)"`
	Common
}

// RecordStopInput is the input of RecordStop.
type RecordStopInput struct {
	Out string `json:"out,omitempty" arg:"FILE" alias:"o,output,path" path:"out" help:"a .webm, .mp4 or .gif file, or a folder (default: WebM where ffmpeg is installed, else GIF)"`
	Common
}

// StartedResult says which tab is being recorded or traced.
type StartedResult struct {
	Doing string `json:"doing"`
	Tab   string `json:"tab"`
	Report
}

func (r StartedResult) String() string { return r.Doing + " " + r.Tab }

// RecordResult is a saved recording.
type RecordResult struct {
	Path string `json:"path"`
	// Sheet is a PNG of the telling moments, with their times.
	Sheet   string  `json:"sheet"`
	Seconds float64 `json:"seconds"`
	Frames  int     `json:"frames"`
	Report
}

func (r RecordResult) String() string { return r.Path }

// Pictures returns the contact sheet's path.
func (r RecordResult) Pictures() []string { return []string{r.Sheet} }

// RecordStart begins to film the current tab.
func (s *Session) RecordStart(ctx context.Context, in RecordStartInput) (StartedResult, error) {
	return recordStartOp().call(ctx, s, in)
}

// RecordStop saves the film and its contact sheet.
func (s *Session) RecordStop(ctx context.Context, in RecordStopInput) (RecordResult, error) {
	return recordStopOp().call(ctx, s, in)
}

func recordStartOp() declaration[RecordStartInput, StartedResult] {
	return declaration[RecordStartInput, StartedResult]{
		Spec: Spec{
			Name: "record start", Group: "Session", Scope: StartsSession, Timeout: loadTimeout,
			Summary: "Begin a video of the current tab", Examples: []string{"record start --out checkout.webm"},
		},
		handle: startRecording,
	}
}

func recordStopOp() declaration[RecordStopInput, RecordResult] {
	return declaration[RecordStopInput, RecordResult]{
		Spec: Spec{
			Name: "record stop", Group: "Session", Timeout: encodeTimeout,
			Summary: "Save the video and a contact sheet of it, and print the video's path", Examples: []string{"record stop", "record stop --out demo.gif"},
		},
		handle: func(ctx context.Context, c *call, in *RecordStopInput) (RecordResult, error) {
			return c.stopRecording(ctx, c.s.context(), in.Out)
		},
	}
}

func startRecording(ctx context.Context, c *call, in *RecordStartInput) (result StartedResult, err error) {
	if in.FPS < 0 || in.FPS > maxFPS {
		return result, fault.New(fault.Usage, "--fps cannot be %d", in.FPS).WithHint("give 1 to %d", maxFPS)
	}
	if _, _, err := c.videoFormat(in.Out); err != nil {
		return result, err
	}
	return startTaking(ctx, c, "record", "recording", in.Out, func(ctx context.Context, tab *page.Tab) (*record.Recording, error) {
		return record.Start(ctx, tab, cmp.Or(in.FPS, defaultFPS), c.caller.TempDir)
	})
}

// videoFormat returns the format that a path asks for, and the ffmpeg that makes it.
func (c *call) videoFormat(out string) (format, ffmpeg string, err error) {
	ffmpeg, installed := c.caller.lookPath("ffmpeg")
	format = strings.ToLower(strings.TrimPrefix(filepath.Ext(out), "."))
	switch unnamed := out == "" || namesFolder(out); {
	case unnamed && installed:
		return "webm", ffmpeg, nil
	case unnamed || format == "gif":
		return "gif", "", nil
	case format != "webm" && format != "mp4":
		return "", "", fault.New(fault.Usage, "%s names no video format", filepath.Base(out)).WithHint("end it in .webm, .mp4 or .gif")
	case !installed:
		return "", "", fault.New(fault.NotInstalled, "a .%s file needs ffmpeg, which is not on PATH", format).
			WithHint("install it (apt-get install ffmpeg, or brew install ffmpeg), or name a .gif file")
	}
	return format, ffmpeg, nil
}

func (c *call) stopRecording(ctx context.Context, browser *page.Context, out string) (result RecordResult, err error) {
	err = finishTaking(c, browser, "record", "recording", func(taken *taking[*record.Recording]) error {
		recording, out := taken.work, cmp.Or(out, taken.out)
		format, ffmpeg, err := c.videoFormat(out)
		if err != nil {
			return err
		}
		if cause := recording.Stop(ctx); cause != "" {
			c.note("the recording ended early: %s", cause)
		}
		result.Path = c.outputPath(out, recording.Tab.URL(), format)
		result.Sheet = strings.TrimSuffix(result.Path, filepath.Ext(result.Path)) + "-sheet.png"
		result.Seconds, result.Frames = recording.Length().Round(time.Millisecond).Seconds(), recording.Frames()
		var files drafts
		defer files.discard()
		var encoder errgroup.Group
		progress := func(done, total int) { c.progress("encoding frame %d of %d", done+1, total) }
		if format == "gif" {
			err = files.write(result.Path, func(w io.Writer) error { return recording.WriteGIF(ctx, w, progress) })
		} else if err = files.write(result.Path, func(io.Writer) error { return nil }); err == nil {
			// The sheet is drawn while ffmpeg works.
			draft := files.byPath[result.Path]
			encoder.Go(func() error { return recording.WriteVideo(ctx, ffmpeg, format, draft, progress) })
		}
		if err == nil {
			err = files.write(result.Sheet, recording.WriteSheet)
		}
		if err = cmp.Or(encoder.Wait(), err); err != nil {
			return err
		}
		if format == "gif" && result.Frames > record.MaxGIFFrames {
			c.note("the GIF holds at most %d of the %d frames; a .webm or .mp4 file holds all", record.MaxGIFFrames, result.Frames)
		}
		c.note("the contact sheet is %s", result.Sheet)
		return files.publish()
	})
	return result, err
}
