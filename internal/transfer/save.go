package transfer

import (
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/vera-browser/vera-browser/internal/atomicfile"
	"github.com/vera-browser/vera-browser/internal/fault"
)

// Destination is a file, which is replaced, or a folder, in which nothing is.
type Destination string

// Folder is a folder as a destination, whether or not it exists yet.
func Folder(path string) Destination { return Destination(path + string(filepath.Separator)) }

func (d Destination) isFolder() bool {
	info, err := os.Stat(string(d))
	return os.IsPathSeparator(d[len(d)-1]) || err == nil && info.IsDir()
}

// save streams content to its destination. A length of -1 is unknown.
func save(content io.Reader, length int64, name string, to Destination) (saved string, size int64, err error) {
	fill := func(w io.Writer) (err error) {
		switch size, err = io.Copy(w, io.LimitReader(content, Limit+1)); {
		case err != nil:
			return fmt.Errorf("it broke off after %d bytes: %w", size, err)
		case size > Limit:
			return tooLarge("the file")
		case size < length:
			return fault.New(fault.Failed, "it broke off after %d of %d bytes", size, length).WithHint("try again")
		}
		return nil
	}
	if !to.isFolder() {
		if err = atomicfile.Write(string(to), atomicfile.Shared, fill); err != nil {
			return "", size, err
		}
		return string(to), size, nil
	}
	draft := atomicfile.Draft(string(to))
	if err = atomicfile.Write(draft, atomicfile.Shared, fill); err != nil {
		return "", size, err
	}
	saved, err = giveFreeName(draft, name)
	return saved, size, err
}
