package transfer

import (
	"cmp"
	"context"
	"crypto/rand"
	_ "embed"
	"errors"
	"io"
	"io/fs"
	"mime"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/locate"
	"github.com/vera-browser/vera-browser/internal/page"
)

const (
	// chunkBytes is a multiple of three, so that base64 pads only a file's end.
	chunkBytes     = 768 << 10
	chunksInFlight = 4
)

//go:embed js/input.js
var inputSource string

var inputScript = &page.Script{Source: inputSource, Needs: []*page.Script{locate.Script}}

// File is one of the caller's, checked but not yet read.
type File struct {
	Name     string `json:"name"`
	Type     string `json:"type"`
	Bytes    int64  `json:"bytes"`
	Modified int64  `json:"-"`

	path string
}

// CheckFiles makes sure that all files can be sent, before the page is touched.
func CheckFiles(paths []string) ([]File, error) {
	files, total := make([]File, len(paths)), int64(0)
	for i, path := range paths {
		info, err := os.Stat(path)
		if err == nil && !info.Mode().IsRegular() {
			err = errors.New("it is not a regular file")
		}
		if err == nil {
			var opened *os.File
			if opened, err = os.Open(path); err == nil { //nolint:gosec // The caller names it.
				err = opened.Close()
			}
		}
		if err != nil {
			return nil, cannotRead(path, err)
		}
		if total += info.Size(); total > Limit {
			return nil, tooLarge("the upload")
		}
		kind, _, _ := strings.Cut(mime.TypeByExtension(filepath.Ext(path)), ";")
		files[i] = File{Name: info.Name(), Type: kind, Bytes: info.Size(), Modified: info.ModTime().UnixMilli(), path: path}
	}
	return files, nil
}

func cannotRead(path string, err error) error {
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	}
	return fault.New(fault.File, "cannot upload %s: %w", path, err).WithHint("name a file on this machine that you can read")
}

// Input is a file input, in its frame's isolated world.
type Input struct {
	Frame   *page.Frame
	Element page.Object
}

// InputOf returns the file input that an element is or labels. Its Element is empty where there is none.
func InputOf(ctx context.Context, element locate.Element) (Input, error) {
	input, err := element.Frame.CallObject(ctx, inputScript, "fileInputOf", element.Doc, element.ID)
	return Input{Frame: element.Frame, Element: input}, err
}

// Upload sends the files in pieces, and then gives them to the input as a chooser would.
// It calls attaching just before the page can notice.
func Upload(ctx context.Context, input Input, files []File, attaching func()) error {
	frame, id := input.Frame, rand.Text()
	asked := frame.Start(ctx, script, "uploadObstacle", input.Element, len(files))
	u := &upload{frame: frame, id: id, ready: sync.OnceValue(func() error {
		var obstacle string
		if err := asked.Wait(ctx, &obstacle); err != nil || obstacle == "" {
			return err
		}
		return fault.New(fault.NotActionable, "the file input %s", obstacle).WithHint("`snapshot` shows the page's other inputs")
	})}
	defer forget(ctx, frame, id)
	described := make([]map[string]any, len(files))
	for i, file := range files {
		if err := u.send(ctx, i, file); err != nil {
			return err
		}
		described[i] = map[string]any{"name": file.Name, "type": file.Type, "size": file.Bytes, "lastModified": file.Modified}
	}
	if err := u.ready(); err != nil {
		return err
	}
	attaching()
	stateOf(frame.Tab()).update(func() { page.State[choosers](frame.Tab()).open = nil })
	// This queues behind the last pieces, and finds out whether all have come.
	var obstacle string
	if err := frame.Call(ctx, script, "attachUpload", &obstacle, input.Element, id, described); err != nil {
		return err
	} else if obstacle != "" {
		return fault.New(fault.NoEffect, "cannot upload: %s", obstacle).WithHint("try again")
	}
	return nil
}

type upload struct {
	frame *page.Frame
	id    string
	// ready waits to hear whether the input takes the files. The first pieces do not wait for that.
	ready    func() error
	inFlight []*page.Pending
}

func (u *upload) send(ctx context.Context, index int, file File) error {
	content, err := os.Open(file.path)
	if err != nil {
		return cannotRead(file.path, err)
	}
	defer func() { _ = content.Close() }()
	chunk := make([]byte, min(file.Bytes, chunkBytes))
	for left := file.Bytes; left > 0; left -= chunkBytes {
		if len(u.inFlight) == chunksInFlight {
			if err := cmp.Or(u.ready(), u.inFlight[0].Wait(ctx, nil)); err != nil {
				return err
			}
			u.inFlight = u.inFlight[1:]
		}
		n, err := io.ReadFull(content, chunk[:min(left, chunkBytes)])
		if err != nil {
			return cannotRead(file.path, err)
		}
		u.inFlight = append(u.inFlight, u.frame.Start(ctx, script, "receiveChunk", u.id, index, chunk[:n]))
	}
	return nil
}

// forget frees the pieces, also those of an upload that was given up. It does not wait.
func forget(ctx context.Context, frame *page.Frame, id string) {
	go frame.Start(context.WithoutCancel(ctx), script, "forgetUpload", id)
}
