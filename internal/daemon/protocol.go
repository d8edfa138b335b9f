// Package daemon keeps a CLI session alive between commands, in a background copy of the binary
// behind a Unix socket that only its user can open.
package daemon

import (
	"bytes"
	"encoding/json"
	"hash/crc32"
	"io"
	"os"
	"strconv"

	"github.com/vera-browser/vera-browser/actions"
	"github.com/vera-browser/vera-browser/internal/fault"
)

// Request is one command. A connection carries one, and its end cancels the command.
type Request struct {
	Operation string          `json:"operation"`
	Input     json.RawMessage `json:"input"`
	Caller    actions.Caller  `json:"caller"`
	// Flags and Env are the session's settings as the command line and the environment name them.
	Flags actions.Config `json:"flags"`
	Env   actions.Config `json:"env"`
	// JSON asks for the result as JSON instead of text.
	JSON     bool   `json:"json,omitempty"`
	Progress bool   `json:"progress,omitempty"`
	Build    string `json:"build"`
}

// Reply is a command's outcome. On the wire it is a line of JSON, then Body as it is.
type Reply struct {
	Body  []byte         `json:"-"`
	Bytes int            `json:"bytes,omitempty"`
	Notes []string       `json:"notes,omitempty"`
	Err   *actions.Error `json:"error,omitempty"`
	// Progress is set alone, in lines that come before the reply.
	Progress string `json:"progress,omitempty"`
	// Retry says that the process is ending and has not run the command.
	Retry bool `json:"retry,omitempty"`
}

// Render turns an outcome into a reply, whether it ran here or in the background.
func Render(outcome actions.Outcome, asJSON bool) Reply {
	reply := Reply{Notes: outcome.Notes, Err: outcome.Err}
	if outcome.Result == nil {
		return reply
	}
	if !asJSON {
		reply.Body = []byte(outcome.Result.String())
		return reply
	}
	var body bytes.Buffer
	encoder := json.NewEncoder(&body)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(outcome.Result); err != nil {
		reply.Err = fault.From(err)
	}
	reply.Body = bytes.TrimSpace(body.Bytes())
	return reply
}

// buildID tells binaries apart by content. Go's own build id lies in the first pages of each format.
func buildID() string {
	path, err := os.Executable()
	if err != nil {
		return ""
	}
	file, err := os.Open(path) //nolint:gosec // our own executable
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }()
	sum := crc32.NewIEEE()
	_, _ = io.CopyN(sum, file, 16<<10)
	size, _ := file.Seek(0, io.SeekEnd)
	return strconv.FormatInt(size, 36) + "-" + strconv.FormatUint(uint64(sum.Sum32()), 36)
}
