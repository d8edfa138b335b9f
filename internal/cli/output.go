package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"unicode"

	"golang.org/x/term"

	"github.com/vera-browser/vera-browser/actions"
	"github.com/vera-browser/vera-browser/internal/daemon"
	"github.com/vera-browser/vera-browser/internal/fault"
)

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) //nolint:gosec // a descriptor fits an int
}

// print writes a reply and returns the exit status.
func (inv *invocation) print(reply daemon.Reply) int {
	body := reply.Body
	if inv.JSON {
		body = envelope(reply)
	}
	if len(body) > 0 {
		if exact := inv.JSON || inv.Operation != nil && inv.Verbatim; !exact || isTerminal(inv.Stdout) {
			body = harmless(body)
		}
		if !inv.write(append(body, '\n')) {
			return 1
		}
	} else if reply.Err == nil && inv.Operation != nil && inv.Verbatim {
		_, _ = inv.Stdout.Write([]byte("\n"))
	}
	if !inv.JSON {
		inv.printRemarks(reply)
	}
	switch {
	case reply.Err == nil:
		return 0
	case reply.Err.Code == fault.Usage:
		return 2
	}
	return 1
}

// write reports whether the result has reached stdout, and says why where it has not.
func (inv *invocation) write(result []byte) bool {
	_, err := inv.Stdout.Write(result)
	if err != nil && len(result) > 0 {
		_, _ = fmt.Fprintf(inv.Stderr, "%s: cannot write the result: %v\n", program, err)
		return false
	}
	return true
}

func (inv *invocation) printRemarks(reply daemon.Reply) {
	var text []byte
	if reply.Err != nil {
		text = fmt.Appendf(text, "%s: %s\n", program, reply.Err.Message)
		if reply.Err.Hint != "" {
			text = fmt.Appendf(text, "hint: %s\n", reply.Err.Hint)
		}
	}
	for _, note := range reply.Notes {
		text = fmt.Appendf(text, "note: %s\n", oneLine(note))
	}
	if text != nil {
		_, _ = inv.Stderr.Write(harmless(text))
	}
}

// envelope wraps a reply whose body is JSON already, without parsing that again.
func envelope(reply daemon.Reply) []byte {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(struct {
		Err   *actions.Error `json:"error,omitempty"`
		Notes []string       `json:"notes"`
	}{reply.Err, append([]string{}, reply.Notes...)})
	start := fmt.Appendf(nil, `{"ok":%t,`, reply.Err == nil)
	if len(reply.Body) > 0 {
		start = fmt.Appendf(start, `"value":%s,`, reply.Body)
	} else if reply.Err == nil {
		start = append(start, `"value":null,`...)
	}
	return append(start, bytes.TrimSpace(text.Bytes())[1:]...)
}

func isControl(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }

// harmless spells out control characters, with which a page could command a terminal.
func harmless(text []byte) []byte {
	var safe []byte
	for {
		i := bytes.IndexFunc(text, isControl)
		if i < 0 && safe == nil {
			return text
		} else if i < 0 {
			return append(safe, text...)
		}
		r := bytes.Runes(text[i:min(len(text), i+2)])[0]
		safe, text = fmt.Appendf(safe, `%s\u%04x`, text[:i], r), text[i+len(string(r)):]
	}
}

func oneLine(text string) string {
	return string(harmless([]byte(strings.ReplaceAll(text, "\n", " "))))
}
