// Package textfile reads text as editors save it: UTF-8 or, with a byte order mark, UTF-16.
package textfile

import (
	"io"
	"os"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/vera-browser/vera-browser/internal/fault"
)

// Limit is the most that a script, a batch or a text to type may hold.
const Limit = 32 << 20

// Read returns the text of a file.
func Read(path string) (string, error) {
	file, err := os.Open(path) //nolint:gosec // the user's own choice of file
	if err != nil {
		return "", fault.New(fault.File, "cannot read the file: %w", err).WithHint("check the path")
	}
	defer func() { _ = file.Close() }()
	return Decode(file, path)
}

// Decode returns the text of a stream, which errors call name.
func Decode(r io.Reader, name string) (string, error) {
	var text strings.Builder
	_, err := io.Copy(&text, io.LimitReader(transform.NewReader(r, unicode.BOMOverride(encoding.UTF8Validator)), Limit+1))
	if err != nil {
		return "", fault.New(fault.File, "cannot read %s: %w", name, err).WithHint("give a text file, saved as UTF-8")
	}
	if text.Len() > Limit {
		return "", fault.New(fault.TooLarge, "%s is over %d MB", name, Limit>>20).WithHint("split it, or send a file with `upload`")
	}
	return text.String(), nil
}
