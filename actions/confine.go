package actions

import "github.com/vera-browser/vera-browser/internal/fault"

// confine resolves an absolute path for a model, and refuses one outside its folders.
func (c Caller) confine(path string, _ bool) (string, error) {
	return "", fault.New(fault.Blocked, "a model's tool call cannot use %s", path)
}
