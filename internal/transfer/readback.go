package transfer

import (
	"cmp"
	"context"
	"io"
	"net/http"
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

// readBack uses a blank tab of ours, in which a file input can hold any file of the browser's disk.
func (s *state) readBack(ctx context.Context, d *download) (string, error) {
	lasting := context.WithoutCancel(ctx)
	tab, err := s.context.NewTab(lasting, page.Internal, page.Emulation{})
	if err != nil {
		return "", err
	}
	defer tab.Discard()
	s.update(func() { s.readerID = tab.Main().ID() })
	name, file, err := s.findFile(lasting, tab.Main(), d)
	if err != nil {
		return "", err
	}
	defer s.empty(lasting, tab.Main(), name)
	if d.refusal != nil {
		return "", d.refusal
	}
	content := io.ReadCloser(http.NoBody)
	if d.Bytes > 0 {
		if content, err = OpenBlob(ctx, tab.Main(), file); err != nil {
			return "", err
		}
	}
	defer func() { _ = content.Close() }()
	path, _, err := save(content, d.Bytes, d.Name, d.destination)
	return path, err
}

// OpenBlob streams a frame's Blob or File.
func OpenBlob(ctx context.Context, frame *page.Frame, blob page.Object) (io.ReadCloser, error) {
	var resolved struct{ UUID string }
	if err := frame.Session().Go(ctx, "IO.resolveBlob", cdpclient.Params{"objectId": blob}).Wait(ctx, &resolved); err != nil {
		return nil, err
	}
	return frame.Session().Stream(ctx, "blob:"+resolved.UUID), nil
}

// findFile goes by size, as Chrome gives an empty file for a path that does not exist.
// A download that began while another was being emptied has its suggested name.
func (s *state) findFile(ctx context.Context, frame *page.Frame, d *download) (name string, file page.Object, err error) {
	input, err := frame.CallObject(ctx, script, "newFileInput")
	if err != nil {
		return "", "", err
	}
	for _, name := range []string{d.guid, d.Name} {
		set := frame.Session().Go(ctx, "DOM.setFileInputFiles", cdpclient.Params{"objectId": input, "files": []string{s.incoming + "/" + name}})
		if err = set.Wait(ctx, nil); err != nil {
			continue
		}
		if file, err = frame.CallObject(ctx, script, "fileOfSize", input, d.Bytes); file != "" {
			return name, file, nil
		}
	}
	return "", "", cmp.Or(err, error(fault.New(fault.Failed, "the browser saved it where it cannot be read back").
		WithHint("`download --url URL` needs no disk on the browser's side")))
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
