package transfer

import (
	"context"
	"errors"
	"io"
	"sync"
	"time"

	"github.com/vera-browser/vera-browser/cdpclient"
	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/page"
)

// emptyingLimit bounds the clean-up after a download, which goes on when its command has ended.
const emptyingLimit = 10 * time.Second

// collect brings a finished download from the browser's disk to the caller's. known is a copy, read with no lock.
func (s *state) collect(ctx context.Context, d *download, known download) {
	defer known.stop()
	s.readingBack.Lock()
	defer s.readingBack.Unlock()
	path, err := s.readBack(ctx, &known)
	s.update(func() { d.finish(path, err) })
}

func (s *state) readBack(ctx context.Context, d *download) (string, error) {
	if err := s.readyReader(); err != nil {
		return "", err
	}
	// A download that began while another was being emptied has its suggested name.
	for _, name := range []string{d.guid, d.Name} {
		content, err := s.reader.open(ctx, s.incoming+"/"+name, d.Bytes)
		if errors.Is(err, errNoSuchFile) {
			continue
		} else if err != nil {
			return "", err
		}
		path := ""
		if err = d.refusal; err == nil {
			path, _, err = save(content, d.Bytes, d.Name, d.destination)
		}
		s.empty(context.WithoutCancel(ctx), s.reader.frame, name)
		return path, err
	}
	return "", fault.New(fault.Failed, "the browser saved it where it cannot be read back").
		WithHint("`download --url URL` needs no disk on the browser's side")
}

// OpenBlob streams a frame's Blob or File.
func OpenBlob(ctx context.Context, frame *page.Frame, blob page.Object) (io.ReadCloser, error) {
	var resolved struct{ UUID string }
	if err := frame.Session().Go(ctx, "IO.resolveBlob", cdpclient.Params{"objectId": blob}).Wait(ctx, &resolved); err != nil {
		return nil, err
	}
	return frame.Session().Stream(ctx, "blob:"+resolved.UUID), nil
}

// empty frees a file's room on the browser's disk. CDP cannot delete a file, but a download
// of nothing under the same name replaces it.
func (s *state) empty(ctx context.Context, frame *page.Frame, name string) {
	defer s.update(s.setUsualBehavior)
	ctx, cancel := context.WithTimeout(ctx, emptyingLimit)
	defer cancel()
	root, guid, replaced := s.context.Conn().Browser(), "", make(chan struct{})
	over := sync.OnceFunc(func() { close(replaced) })
	defer cdpclient.On(root, "Browser.downloadWillBegin", func(e *downloadEvent) {
		if e.FrameID == frame.ID() {
			guid = e.GUID
		}
	})()
	defer cdpclient.On(root, "Browser.downloadProgress", func(e *downloadEvent) {
		if e.GUID == guid && e.State != "inProgress" {
			over()
		}
	})()
	s.setBehavior("allow")
	if frame.Call(ctx, script, "downloadNothing", nil, name) == nil {
		select {
		case <-replaced:
		case <-root.Done():
		case <-ctx.Done():
		}
	}
}
