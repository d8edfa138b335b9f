// Package record films a tab. Frames go to disk as they come, and are encoded when the recording stops.
package record

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"image"
	"image/jpeg"
	"io"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"github.com/vera-browser/vera-browser/cdpclient"
	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/imaging"
	"github.com/vera-browser/vera-browser/internal/page"
	"github.com/vera-browser/vera-browser/internal/spool"
)

// A recording that reaches a limit ends there, and is kept.
const (
	MaxBytes  = 512 << 20
	MaxLength = 30 * time.Minute

	maxSide     = 1920
	jpegQuality = 85
	// lastLook is how long Stop waits for a page to paint its last frame.
	lastLook = 2 * time.Second
	// firstFrameWait is how long Start waits before it asks again.
	firstFrameWait = time.Second
)

// frame is a JPEG in the spool, which shows from a time on.
type frame struct {
	at           time.Duration
	offset, size int64
	shape        image.Point
}

// Recording is a film, running or stopped.
type Recording struct {
	Tab *page.Tab

	file     spool.File
	interval time.Duration
	began    time.Time
	off      func()

	mu     sync.Mutex // guards the rest
	frames []frame
	// newest is the last frame that came. Unless it is kept, a later one of the same interval replaces it.
	newest   []byte
	newestAt time.Duration
	kept     bool
	written  int64
	length   time.Duration // set once it has stopped
	cut      string
}

// Start films the tab at up to fps frames a second. The browser sends frames only while the picture changes.
func Start(ctx context.Context, tab *page.Tab, fps int, tempDir string) (*Recording, error) {
	file, err := spool.New(tempDir)
	if err != nil {
		return nil, err
	}
	r := &Recording{Tab: tab, file: file, interval: time.Second / time.Duration(fps), began: time.Now(), kept: true}
	session := tab.Session()
	first := make(chan struct{})
	arrived := sync.OnceFunc(func() { close(first) })
	r.off = session.OnRaw("Page.screencastFrame", func(event json.RawMessage) {
		session.Go(context.Background(), "Page.screencastFrameAck", cdpclient.Params{"sessionId": gjson.GetBytes(event, "sessionId").Int()})
		r.add(event)
		arrived()
	})
	if err := r.startScreencast(ctx, first); err != nil {
		r.Discard()
		return nil, err
	}
	return r, nil
}

// startScreencast asks again until a frame comes: a busy browser may drop the only one that a still page has.
func (r *Recording) startScreencast(ctx context.Context, first <-chan struct{}) error {
	session := r.Tab.Session()
	for {
		r.Tab.BringToFront(ctx)
		params := cdpclient.Params{"format": "jpeg", "quality": jpegQuality, "maxWidth": maxSide, "maxHeight": maxSide}
		if err := session.Go(ctx, "Page.startScreencast", params).Wait(ctx, nil); err != nil {
			return err
		}
		r.repaint(ctx)
		select {
		case <-first:
			return nil
		case <-session.Done():
			return session.Err()
		case <-ctx.Done():
			return fmt.Errorf("waiting for the first frame: %w", ctx.Err())
		case <-time.After(firstFrameWait):
			session.Go(ctx, "Page.stopScreencast", nil)
		}
	}
}

// repaint has the page draw what it shows now, and returns that in the form of a frame's event, or nil.
func (r *Recording) repaint(ctx context.Context) json.RawMessage {
	ctx, cancel := context.WithTimeout(ctx, lastLook)
	defer cancel()
	params := cdpclient.Params{"format": "jpeg", "quality": jpegQuality, "optimizeForSpeed": true}
	picture, _ := r.Tab.Session().Go(ctx, "Page.captureScreenshot", params).Raw(ctx)
	return picture
}

// add runs in the connection's reader.
func (r *Recording) add(event json.RawMessage) {
	data, err := base64.StdEncoding.DecodeString(gjson.GetBytes(event, "data").Str)
	r.mu.Lock()
	defer r.mu.Unlock()
	if err != nil || r.length > 0 || bytes.Equal(data, r.newest) {
		return
	}
	if r.newest == nil {
		r.began = time.Now()
	}
	now := time.Since(r.began)
	if now/r.interval > r.newestAt/r.interval || len(r.frames) == 0 {
		r.keep()
	}
	switch {
	case r.length > 0:
	case r.written > MaxBytes:
		r.end(fmt.Sprintf("its frames filled %d MB", MaxBytes>>20))
	case now > MaxLength:
		r.end("that is the longest")
	default:
		r.newest, r.newestAt, r.kept = data, now, false
	}
}

func (r *Recording) keep() {
	if r.kept {
		return
	}
	r.kept = true
	header, err := jpeg.DecodeConfig(bytes.NewReader(r.newest))
	if err == nil {
		_, err = r.file.Write(r.newest)
	}
	if err != nil {
		r.end(err.Error())
		return
	}
	r.frames = append(r.frames, frame{r.newestAt, r.written, int64(len(r.newest)), image.Pt(header.Width, header.Height)})
	r.written += int64(len(r.newest))
}

// end stops the frames, for a cause or none. It needs the lock.
func (r *Recording) end(cause string) {
	if r.keep(); r.length > 0 {
		return
	}
	// The last frame stays long enough to be seen.
	r.length, r.cut = max(min(time.Since(r.began), MaxLength), r.newestAt+time.Second/2), cause
	r.Tab.Session().Go(context.Background(), "Page.stopScreencast", nil)
}

// Stop ends the filming. The frames stay until Discard, so that a failed encoding can be tried again.
// It returns why the film ended early, where it did.
func (r *Recording) Stop(ctx context.Context) (cut string) {
	var last json.RawMessage
	if r.Tab.Err() == nil && r.Tab.OpenDialog() == nil {
		last = r.repaint(ctx)
	}
	// A busy browser drops frames, and the last one shows the outcome.
	if r.off(); last != nil {
		r.add(last)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.end(""); r.cut == "" && r.Tab.Err() != nil {
		return "its tab has closed or was lost"
	}
	return r.cut
}

// Discard ends the filming and frees the frames.
func (r *Recording) Discard() {
	r.off()
	r.mu.Lock()
	defer r.mu.Unlock()
	r.end("")
	r.file.Discard()
}

// Length is that of a stopped recording.
func (r *Recording) Length() time.Duration { return r.length }

// Frames counts the different pictures of a stopped recording.
func (r *Recording) Frames() int { return len(r.frames) }

func (r *Recording) read(f frame) ([]byte, error) {
	data := make([]byte, f.size)
	_, err := r.file.ReadAt(data, f.offset)
	return data, err
}

// size is that of most of the film, made even for the video codecs. Frames of another size are fitted into it.
func (r *Recording) size() (image.Point, error) {
	if len(r.frames) == 0 {
		return image.Point{}, fault.New(fault.File, "no frame was saved: %s", r.cut).WithHint("make room in the temporary folder")
	}
	var commonest image.Point
	weights := map[image.Point]time.Duration{}
	for i, f := range r.frames {
		if weights[f.shape] += weight(r.frames, i, r.length); weights[f.shape] >= weights[commonest] {
			commonest = f.shape
		}
	}
	return image.Pt(commonest.X+commonest.X%2, commonest.Y+commonest.Y%2), nil
}

// drawFrame decodes a frame into room, shrunk where it is larger.
func (r *Recording) drawFrame(canvas *image.RGBA, room image.Rectangle, f frame) error {
	picture, err := jpeg.Decode(io.NewSectionReader(r.file, f.offset, f.size))
	if err == nil {
		imaging.DrawFitted(canvas, room, picture)
	}
	return err
}

// shownFor is how long frames[i] stays.
func shownFor(frames []frame, i int, length time.Duration) time.Duration {
	if i+1 < len(frames) {
		return frames[i+1].at - frames[i].at
	}
	return length - frames[i].at
}

// weight is shownFor, with a pause counted as a second at most.
func weight(frames []frame, i int, length time.Duration) time.Duration {
	return max(1, min(time.Second, shownFor(frames, i, length)))
}

// highlights picks at most count frames: the first, the last, and from each stretch between them the one that
// stayed longest. The stretches are of equal weight, so they lie where things happened.
func highlights(frames []frame, length time.Duration, count int) []frame {
	if len(frames) <= count {
		return frames
	}
	last := len(frames) - 1
	var total, passed time.Duration
	for i := 1; i < last; i++ {
		total += weight(frames, i, length)
	}
	picked, stretch, best := []frame{frames[0]}, time.Duration(-1), 0
	for i := 1; i < last; i++ {
		if current := passed * time.Duration(count-2) / total; current != stretch {
			picked, stretch, best = append(picked, frames[i]), current, i
		} else if shownFor(frames, i, length) > shownFor(frames, best, length) {
			picked[len(picked)-1], best = frames[i], i
		}
		passed += weight(frames, i, length)
	}
	return append(picked, frames[last])
}
