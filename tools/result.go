package tools

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/vera-browser/vera-browser/actions"
	"github.com/vera-browser/vera-browser/internal/atomicfile"
	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/model"
)

const (
	// maxRemarkChars bounds a note, a message or a hint, which may quote the page.
	maxRemarkChars = 4000
	maxNotes       = 20
	keptPrefix     = "result-"
)

// result puts what the call has to tell in the set's words, and has render shape it.
func (c *call) result(render func(*call, *actions.Error) Result, err error) Result {
	if over := len(c.notes) - maxNotes; over > 0 {
		c.notes = append(c.notes[:maxNotes], fmt.Sprintf("%d more notes are left out", over))
	}
	for i, note := range c.notes {
		c.notes[i] = c.reword(note)
	}
	var failure *actions.Error
	if err != nil {
		failure = fault.From(err)
		c.hintQuotes = strings.Contains(failure.Hint, `"`)
		failure.Message, failure.Hint = c.reword(failure.Message), c.rewordHint(failure.Hint)
	}
	result := render(c, failure)
	result.Images, result.Err = c.images, failure
	return result
}

// renderProse fences all that may quote the page. A failure's code, a hint without a quotation, and the way past a cut are ours.
func renderProse(c *call, failure *actions.Error) Result {
	var lines, told []string
	if failure != nil {
		lines, told = []string{"error: " + string(failure.Code)}, []string{failure.Message}
	}
	text, cut := c.bound(strings.Join(c.text, "\n"))
	if text != "" {
		told = append(told, text)
	}
	for _, note := range c.notes {
		told = append(told, "note: "+note)
	}
	if c.hintQuotes {
		told = append(told, "hint: "+failure.Hint)
	}
	if told != nil {
		lines = append(lines, model.Fence(strings.Join(told, "\n")))
	} else {
		lines = append(lines, "ok; there is nothing to show")
	}
	if failure != nil && failure.Hint != "" && !c.hintQuotes {
		lines = append(lines, "hint: "+failure.Hint)
	}
	return Result{Text: strings.Join(lines, "\n"), Notes: cut}
}

func toJSON(value any) string {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // Values are our own types, and JSON that has been parsed.
	return strings.TrimSuffix(text.String(), "\n")
}

// firstChars returns the start of text, up to that many characters.
func firstChars(text string, count int) string {
	if len(text) <= count {
		return text
	}
	return fmt.Sprintf("%.*s", count, text)
}

// bound cuts text to MaxResultChars. It keeps the whole in a file, so that the rest can be had without doing anything twice.
func (c *call) bound(text string) (start string, notes []string) {
	if start = firstChars(text, MaxResultChars); len(start) == len(text) {
		return text, c.onward
	}
	name := keptPrefix + strings.ToLower(rand.Text()) + ".txt"
	path := filepath.Join(c.caller.OutputDir(), name)
	cut := fmt.Sprintf("the result is cut at %d of %d characters", MaxResultChars, utf8.RuneCountInString(text))
	if err := atomicfile.WriteBytes(path, atomicfile.Private, []byte(text)); err != nil {
		return start, []string{fmt.Sprintf("%s, and the rest cannot be kept (%v); ask for less", cut, err)}
	}
	return start, []string{fmt.Sprintf("%s; the whole is in %s; %s", cut, path, howToGoOn(name, len(start)))}
}

func howToGoOn(name string, offset int) string {
	return fmt.Sprintf(`for the next part, repeat the call with "rest":"%s@%d", which runs nothing again`, name, offset)
}

// readRest gives the part of a cut result that the argument rest names.
func (c *call) readRest() error {
	args, err := take[struct {
		Rest string `json:"rest"`
	}](c.name, c.arguments)
	if err != nil {
		return err
	}
	unknown := fault.New(fault.NotFound, "there is no cut result %.80q", args.Rest).WithHint("give rest as the cut's note has it, or leave it out")
	name, position, _ := strings.Cut(args.Rest, "@")
	offset, err := strconv.Atoi(position)
	if err != nil || offset < 0 || !strings.HasPrefix(name, keptPrefix) || filepath.Base(name) != name {
		return unknown
	}
	file, err := os.OpenInRoot(c.caller.OutputDir(), name)
	if err != nil {
		return unknown
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(io.NewSectionReader(file, int64(offset), (MaxResultChars+1)*utf8.UTFMax))
	if err != nil || len(data) == 0 {
		return unknown
	}
	part := firstChars(string(data), MaxResultChars)
	if c.say(part); len(part) < len(data) {
		c.onward = []string{howToGoOn(name, offset+len(part))}
	}
	return nil
}
