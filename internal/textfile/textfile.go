// Package textfile reads text as editors save it: UTF-8 or, with a byte order mark, UTF-16.
package textfile

import (
	"bytes"
	"io"
	"os"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/vera-browser/vera-browser/internal/fault"
)

// Limit is the most that a script, a batch or a text to type may hold.
const Limit = 32 << 20

// Read returns the text of a file.
func Read(path string) (string, error) {
	text, err := ReadBytes(path)
	return string(text), err
}

// ReadBytes is Read, with one copy of a large file in memory.
func ReadBytes(path string) ([]byte, error) {
	file, err := os.Open(path) //nolint:gosec // the user's own choice of file
	if err != nil {
		return nil, fault.New(fault.File, "cannot read the file: %w", err).WithHint("check the path")
	}
	defer func() { _ = file.Close() }()
	var text bytes.Buffer
	if info, err := file.Stat(); err == nil {
		text.Grow(int(min(info.Size(), Limit+1)) + bytes.MinRead)
	}
	return decode(&text, file, path)
}

// Decode returns the text of a stream, which errors call name.
func Decode(r io.Reader, name string) (string, error) {
	text, err := decode(new(bytes.Buffer), r, name)
	return string(text), err
}

func decode(text *bytes.Buffer, r io.Reader, name string) ([]byte, error) {
	if _, err := text.ReadFrom(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(encoding.UTF8Validator)), Limit+1)); err != nil {
		return nil, fault.New(fault.File, "cannot read %s: %w", name, err).WithHint("give a text file, saved as UTF-8")
	}
	if text.Len() > Limit {
		return nil, fault.New(fault.TooLarge, "%s is over %d MB", name, Limit>>20).WithHint("split it, or send a file with `upload`")
	}
	return text.Bytes(), nil
}
