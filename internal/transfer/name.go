package transfer

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/vera-browser/vera-browser/internal/atomicfile"
	"github.com/vera-browser/vera-browser/internal/fault"
)

// longestName leaves room for " (12)" within the usual 255 bytes.
const longestName = 200

// giveFreeName first takes the name with an empty file, as other sessions save in the same folder.
func giveFreeName(draft, name string) (string, error) {
	stem, extension := splitExtension(name)
	for copies := 1; ; copies++ {
		free := filepath.Join(filepath.Dir(draft), name)
		holder, err := os.OpenFile(free, os.O_CREATE|os.O_EXCL|os.O_WRONLY, atomicfile.Shared) //nolint:gosec // a safeName
		if errors.Is(err, fs.ErrExist) {
			name = fmt.Sprintf("%s (%d)%s", stem, copies, extension)
			continue
		}
		if err == nil {
			err = cmp.Or(holder.Close(), os.Rename(draft, free))
		}
		if err != nil {
			_ = os.Remove(draft)
			return "", fault.New(fault.File, "cannot write %s: %w", free, err).WithHint("name another file with --out")
		}
		return free, nil
	}
}

func splitExtension(name string) (stem, extension string) {
	if extension = path.Ext(name); len(extension) > 16 {
		extension = ""
	} else if strings.HasSuffix(name, ".tar"+extension) {
		extension = ".tar" + extension
	}
	return strings.TrimSuffix(name, extension), extension
}

// safeName makes a server's name one plain, visible file name on any system.
func safeName(name string) string {
	name = strings.Map(func(r rune) rune {
		if strings.ContainsRune(`<>:"|?*`, r) || !unicode.IsGraphic(r) {
			return '_'
		}
		return r
	}, name[strings.LastIndexAny(name, `/\`)+1:])
	stem, extension := splitExtension(strings.TrimRight(strings.TrimLeft(name, ".- "), ". "))
	stem = strings.TrimRight(strings.ToValidUTF8(stem[:min(len(stem), longestName)], ""), ". ")
	if name = cmp.Or(stem, "download") + extension; !filepath.IsLocal(name) { // Such as NUL on Windows.
		return "_" + name
	}
	return name
}
