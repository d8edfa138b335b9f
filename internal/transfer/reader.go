package transfer

import (
	"context"
	"encoding/base64"
	"errors"
	"io"

	"github.com/vera-browser/vera-browser/cdpclient"
	"github.com/vera-browser/vera-browser/internal/page"
)

const (
	// pieceBytes is small, so that the browser encodes one piece while we decode another.
	pieceBytes     = 256 << 10
	piecesInFlight = 8
)

var errNoSuchFile = errors.New("the browser's disk has no such file")

// reader is a blank tab of ours, whose file input can hold any file of the browser's disk.
// Starting one takes longer than most downloads, so it stays until its context ends.
type reader struct {
	frame *page.Frame
	input page.Object
}

// readyReader runs under readingBack.
func (s *state) readyReader() error {
	if s.reader.frame != nil && s.reader.frame.Tab().Err() == nil {
		return nil
	}
	ctx := context.Background()
	tab, err := s.context.NewTab(ctx, page.Internal, page.Emulation{})
	if err != nil {
		return err
	}
	s.update(func() { s.readerID = tab.Main().ID() })
	input, err := tab.Main().CallObject(ctx, script, "newFileInput")
	if err != nil {
		tab.Discard()
		return err
	}
	s.reader = reader{tab.Main(), input}
	return nil
}

// startReader lets the reader start while a download is on its way. Its failure is met again when it is needed.
func (s *state) startReader() {
	if s.readingBack.TryLock() {
		go func() {
			defer s.readingBack.Unlock()
			_ = s.readyReader()
		}()
	}
}

// open streams a file, and asks for its first pieces along with it. It goes by size, as Chrome gives
// an empty file for a path that does not exist.
func (r reader) open(ctx context.Context, path string, size int64) (io.Reader, error) {
	lasting := context.WithoutCancel(ctx) // A file that is no longer wanted must still be found, to be emptied.
	set := r.frame.Session().Go(lasting, "DOM.setFileInputFiles", cdpclient.Params{"objectId": r.input, "files": []string{path}})
	measured := r.frame.Start(lasting, script, "sizeOfFile", r.input)
	file := &pieces{reader: r, ctx: ctx, size: size}
	file.ask()
	var found int64
	if err := measured.Wait(lasting, &found); err != nil {
		return nil, err
	}
	if set.Wait(lasting, nil) != nil || found != size {
		return nil, errNoSuchFile
	}
	return file, nil
}

type pieces struct {
	reader
	ctx         context.Context //nolint:containedctx // Read takes none
	size, asked int64
	inFlight    []*page.Pending
	unread      []byte
}

func (p *pieces) ask() {
	for ; p.asked < p.size && len(p.inFlight) < piecesInFlight; p.asked += pieceBytes {
		p.inFlight = append(p.inFlight, p.frame.Start(p.ctx, script, "readPiece", p.input, p.asked, pieceBytes))
	}
}

func (p *pieces) Read(into []byte) (n int, err error) {
	for len(p.unread) == 0 {
		if len(p.inFlight) == 0 {
			return 0, io.EOF
		}
		var encoded string
		if err := p.inFlight[0].Wait(p.ctx, &encoded); err != nil {
			return 0, err
		}
		p.inFlight = p.inFlight[1:]
		p.ask()
		if p.unread, err = base64.StdEncoding.DecodeString(encoded); err != nil {
			return 0, err
		}
	}
	n = copy(into, p.unread)
	p.unread = p.unread[n:]
	return n, nil
}
