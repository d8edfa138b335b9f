package actions_test

import (
	"encoding/json"
	"image/gif"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/vera-browser/vera-browser/actions"
	"github.com/vera-browser/vera-browser/internal/browsertest"
)

func toolOutput(t *testing.T, program string, args ...string) string {
	t.Helper()
	return string(must(exec.CommandContext(t.Context(), program, args...).Output())(t))
}

func isNear(got, want rgb) bool {
	near := func(a, b uint8) bool { return max(a, b)-min(a, b) < 40 }
	return near(got.R, want.R) && near(got.G, want.G) && near(got.B, want.B)
}

// filmColours starts a recording in which a red page turns lime, and then a blue one is opened.
func filmColours(t *testing.T, in actions.RecordStartInput) *actions.Session {
	t.Helper()
	s, site := newSession(t), browsertest.NewSite(t)
	must(s.Open(t.Context(), actions.OpenInput{URL: site.Page("/", `<body style="background:red">`), Emulation: onDevice("iphone-se").Emulation}))(t)
	must(s.RecordStart(t.Context(), in))(t)
	evalJSON(t, s, `const pause = () => new Promise(done => requestAnimationFrame(() => setTimeout(done, 500)));
		await pause(); document.body.style.background = 'lime'; await pause()`)
	site.Page("/blue", `<body style="background:blue">`)
	must(s.Open(t.Context(), actions.OpenInput{URL: site.Other + "/blue"}))(t)
	return s
}

func showsColours(t *testing.T, frames []rgb) {
	t.Helper()
	sawLime := false
	for _, colour := range frames {
		sawLime = sawLime || isNear(colour, pureLime)
	}
	if !isNear(frames[0], pureRed) || !sawLime || !isNear(frames[len(frames)-1], pureBlue) {
		t.Errorf("the frames are %v, want red, lime and blue", frames)
	}
}

func TestRecordAVideo(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"a.webm", "-a: b.MP4"} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), name)
			s := filmColours(t, actions.RecordStartInput{Out: path})
			result := must(s.RecordStop(t.Context(), actions.RecordStopInput{}))(t)
			var frames []rgb
			for raw := toolOutput(t, "ffmpeg", "-i", path, "-vf", "scale=1:1", "-f", "rawvideo", "-pix_fmt", "rgb24", "-"); raw != ""; raw = raw[3:] {
				frames = append(frames, rgb{raw[0], raw[1], raw[2], 255})
			}
			showsColours(t, frames)
			facts := strings.Fields(toolOutput(t, "ffprobe", "-show_entries", "stream=width,height:format=duration", "-of", "default=nw=1:nk=1", path))
			if seconds := must(strconv.ParseFloat(facts[2], 64))(t); seconds < 1 || seconds < result.Seconds-0.3 || seconds > result.Seconds+0.3 {
				t.Errorf("the video lasts %v s, and the recording %v s", seconds, result.Seconds)
			}
			if shape := must(strconv.ParseFloat(facts[0], 64))(t) / must(strconv.ParseFloat(facts[1], 64))(t); shape < 0.55 || shape > 0.57 {
				t.Errorf("the video is %v, which is not the phone's shape", facts[:2])
			}
			if sheet := loadPhoto(t, result.Sheet); !isNear(sheet.colour(100, 100), pureRed) || max(sheet.Bounds().Dx(), sheet.Bounds().Dy()) > 1568 {
				t.Errorf("the sheet is %v and begins with %v", sheet.Bounds(), sheet.colour(100, 100))
			}
			if files := filesIn(t, filepath.Dir(path)); len(files) != 2 {
				t.Errorf("the folder holds %v", files)
			}
		})
	}
}

func TestRecordWithoutFFmpeg(t *testing.T) {
	t.Parallel()
	s, folder := filmColours(t, actions.RecordStartInput{}), t.TempDir()
	_, err := s.RecordStart(t.Context(), actions.RecordStartInput{})
	failsWith(t, err, "failed", "record stop")

	bare, stop := actions.Caller{Env: map[string]string{}, TempDir: folder}, actions.Lookup("record stop")
	failsWith(t, stop.Run(t.Context(), s, bare, &actions.RecordStopInput{Out: filepath.Join(folder, "a.mp4")}).Err, "not_installed", ".gif")
	outcome := stop.Run(t.Context(), s, bare, &actions.RecordStopInput{})
	if outcome.Err != nil {
		t.Fatal(outcome.Err)
	}
	file := must(os.Open(outcome.Result.String()))(t)
	defer file.Close()
	film := must(gif.DecodeAll(file))(t)
	var frames []rgb
	ticks := 0
	for i, frame := range film.Image {
		frames, ticks = append(frames, photo{Image: frame}.colour(9, frame.Rect.Min.Y)), ticks+film.Delay[i]
	}
	if showsColours(t, frames); ticks < 100 {
		t.Errorf("the GIF lasts %d hundredths of a second", ticks)
	}
	_, err = s.RecordStop(t.Context(), actions.RecordStopInput{})
	failsWith(t, err, "failed", "record start")
}

func TestCloseSavesARecordingAndATrace(t *testing.T) {
	t.Parallel()
	s, folder := newSession(t, actions.Config{BrowserURL: browsertest.Own(t, "0").URL}), t.TempDir()
	must(s.RecordStart(t.Context(), actions.RecordStartInput{Out: filepath.Join(folder, "a.gif")}))(t)
	must(s.TraceStart(t.Context(), actions.TraceInput{Out: filepath.Join(folder, "a.json")}))(t)
	if err := s.Close(); err != nil {
		t.Fatal(err)
	}
	if files := filesIn(t, folder); len(files) != 3 {
		t.Errorf("the folder holds %v", files)
	}
}

func TestTraceHoldsItsOwnTabAlone(t *testing.T) {
	t.Parallel()
	site, path := browsertest.NewSite(t), filepath.Join(t.TempDir(), "trace.json")
	// A browser has one trace, which other tests may be using.
	own := actions.Config{BrowserURL: browsertest.Own(t, "0").URL}
	s, other := newSession(t, own), newSession(t, own)
	must(s.TraceStart(t.Context(), actions.TraceInput{}))(t)
	site.Page("/frame", `<script>performance.mark('own-frame')</script>`)
	must(s.Open(t.Context(), actions.OpenInput{URL: site.Page("/", `<iframe src="`+site.Other+`/frame"></iframe><script>performance.mark('own-page')</script>`) + "?token=s3cr3t-s3cr3t"}))(t)
	must(other.Open(t.Context(), actions.OpenInput{URL: site.Page("/stranger", `<title>stranger</title><script>performance.mark('stranger')</script>`)}))(t)
	_, err := other.TraceStart(t.Context(), actions.TraceInput{})
	failsWith(t, err, "failed", "one trace at a time")

	result := must(s.TraceStop(t.Context(), actions.TraceInput{Out: path}))(t)
	data := must(os.ReadFile(path))(t)
	var parsed struct{ TraceEvents []json.RawMessage }
	if err := json.Unmarshal(data, &parsed); err != nil || len(parsed.TraceEvents) != result.Events {
		t.Fatalf("%d events of %d: %v", len(parsed.TraceEvents), result.Events, err)
	}
	for word, wanted := range map[string]bool{
		"TracingStartedInBrowser": true, "CrRendererMain": true, "own-page": true, "own-frame": true, "ResourceSendRequest": true, "stranger": false, "s3cr3t": false,
	} {
		if strings.Contains(string(data), word) != wanted {
			t.Errorf("%q is in the trace: %v", word, !wanted)
		}
	}
}
