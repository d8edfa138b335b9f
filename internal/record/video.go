package record

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"image"
	"io"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/vera-browser/vera-browser/internal/fault"
)

const fewFrames = 5

// WriteVideo has ffmpeg encode a stopped recording as webm or mp4. It needs a file, since it goes back to write the index.
func (r *Recording) WriteVideo(ctx context.Context, ffmpeg, format, path string, progress func(done, total int)) error {
	size, err := r.size()
	if err != nil {
		return err
	}
	args := []string{
		"-hide_banner", "-loglevel", "error", "-y", "-f", "ivf", "-i", "pipe:0", "-an", "-pix_fmt", "yuv420p", "-vf",
		fmt.Sprintf("scale=%[1]d:%[2]d:force_original_aspect_ratio=decrease:force_divisible_by=2:out_range=tv,pad=%[1]d:%[2]d:0:0:gray,setsar=1", size.X, size.Y),
	}
	if format == "mp4" {
		args = append(args, "-c:v", "libx264", "-preset", "veryfast", "-crf", "23", "-r", strconv.Itoa(int(time.Second/r.interval)), "-movflags", "+faststart")
	} else {
		args = append(args, "-c:v", "libvpx", "-deadline", "realtime", "-cpu-used", "8", "-crf", "8", "-qmax", "30", "-b:v", "2M", "-enc_time_base", "1:1000")
	}
	// On a few frames, the encoder's threads spend longer waiting for each other than they save.
	if len(r.frames) <= fewFrames {
		args = append(args, "-threads", "1")
	}
	command := exec.CommandContext(ctx, ffmpeg, append(args, "-t", fmt.Sprint((r.length+r.interval).Seconds()), "-f", format, "file:"+path)...)
	var said bytes.Buffer
	command.Stderr, command.WaitDelay = &said, time.Second
	input, err := command.StdinPipe()
	if err == nil {
		err = command.Start()
	}
	if err == nil {
		err = r.writeIVF(input, size, progress)
		_ = input.Close()
		err = cmp.Or(command.Wait(), err)
	}
	if err == nil || ctx.Err() != nil {
		return cmp.Or(ctx.Err(), err)
	}
	cause, _, _ := strings.Cut(said.String(), "\n")
	return fault.New(fault.Failed, "ffmpeg failed: %s", cmp.Or(cause, err.Error())).
		WithHint("the recording is kept: `record stop --out FILE.gif` needs no ffmpeg")
}

// writeIVF sends the JPEGs in the simplest container that gives each a time, so that a pause costs no frames.
func (r *Recording) writeIVF(w io.Writer, size image.Point, progress func(done, total int)) error {
	type fileHeader struct {
		Signature                   [4]byte
		Version, Length             uint16
		Codec                       [4]byte
		Width, Height               uint16
		TicksPerSecond, Tick, Count uint32
		_                           uint32
	}
	type frameHeader struct {
		Size uint32
		Tick int64
	}
	// A copy of the last frame marks the end.
	closing := r.frames[len(r.frames)-1]
	closing.at = max(closing.at, r.length-r.interval)
	frames := slices.Concat(r.frames, []frame{closing})
	err := binary.Write(w, binary.LittleEndian, fileHeader{
		Signature: [4]byte([]byte("DKIF")), Length: 32, Codec: [4]byte([]byte("MJPG")), Width: uint16(size.X), Height: uint16(size.Y),
		TicksPerSecond: uint32(time.Second / r.interval), Tick: 1, Count: uint32(len(frames)),
	})
	tick := int64(-1)
	for i := 0; i < len(frames) && err == nil; i++ {
		progress(i, len(frames))
		var data []byte
		if data, err = r.read(frames[i]); err != nil {
			break
		}
		tick = max(tick+1, int64(frames[i].at/r.interval))
		if err = binary.Write(w, binary.LittleEndian, frameHeader{uint32(len(data)), tick}); err == nil {
			_, err = w.Write(data)
		}
	}
	return err
}
