package audit

import (
	"encoding/json"
	"io"
	"path/filepath"

	"github.com/vera-browser/vera-browser/internal/atomicfile"
)

const (
	jsonName = "report.json"
	htmlName = "report.html"
)

// Save writes report.json and report.html beside the screenshots in folder, and returns the path of the page.
func (r *Report) Save(folder string) (string, error) {
	err := atomicfile.Write(filepath.Join(folder, jsonName), atomicfile.Shared, func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		return encoder.Encode(r)
	})
	if err != nil {
		return "", err
	}
	path := filepath.Join(folder, htmlName)
	return path, atomicfile.Write(path, atomicfile.Shared, func(w io.Writer) error { return r.writeHTML(w, folder) })
}
