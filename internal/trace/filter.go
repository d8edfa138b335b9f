package trace

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/tidwall/gjson"
)

// owners are the frames of one tab and the processes that run them. Chrome never shares such a
// process between browser contexts, but its own process works for all of them.
type owners struct {
	frames    map[string]bool
	processes map[int64]bool
	browser   int64
}

// filter copies the events that belong to the tab with that main frame.
func filter(w io.Writer, trace io.ReadSeeker, mainFrame string, mask func(string) string) (count int, err error) {
	own, err := findOwners(trace, mainFrame)
	if err != nil {
		return 0, err
	}
	out := bufio.NewWriterSize(w, 256<<10)
	_, _ = out.WriteString(`{"traceEvents":[`) // Flush reports any failure.
	separator := "\n"
	err = eachEvent(trace, func(event gjson.Result) {
		if own.includes(event) {
			_, _ = out.WriteString(separator)
			_, _ = out.WriteString(maskURLs(event, mask))
			count, separator = count+1, ",\n"
		}
	})
	if err != nil {
		return 0, err
	}
	_, _ = out.WriteString("\n]}\n")
	return count, out.Flush()
}

func findOwners(trace io.ReadSeeker, mainFrame string) (owners, error) {
	own := owners{frames: map[string]bool{mainFrame: true}, processes: map[int64]bool{}}
	var announced []gjson.Result
	err := eachEvent(trace, func(event gjson.Result) {
		switch data := event.Get("args.data"); event.Get("name").Str {
		case "TracingStartedInBrowser":
			own.browser = event.Get("pid").Int()
			announced = append(announced, data.Get("frames").Array()...)
		case "FrameCommittedInBrowser", "ProcessReadyInBrowser":
			announced = append(announced, data)
		}
	})
	// Events are in no order, so a frame may come before its parent.
	for known := 0; known < len(own.frames); {
		known = len(own.frames)
		for _, frame := range announced {
			if id := frame.Get("frame").Str; own.frames[id] || own.frames[frame.Get("parent").Str] {
				own.frames[id], own.processes[frame.Get("processId").Int()] = true, true
			}
		}
	}
	delete(own.processes, 0)
	return own, err
}

func (o owners) includes(event gjson.Result) bool {
	process, name := event.Get("pid").Int(), event.Get("name").Str
	switch {
	case o.processes[process]:
		return true
	case process != o.browser:
		return false
	case name == "TracingStartedInBrowser":
		return o.frames[event.Get("args.data.frames.0.frame").Str]
	}
	// Only the one trace that a browser allows takes screenshots.
	return name == "Screenshot" || name == "process_name" || name == "thread_name" || o.frames[event.Get("args.data.frame").Str]
}

// maskURLs returns an event's JSON with mask applied to each string that holds a URL.
func maskURLs(event gjson.Result, mask func(string) string) string {
	masked := event.Raw
	var visit func(_, value gjson.Result) bool
	visit = func(_, value gjson.Result) bool {
		if value.Type == gjson.JSON {
			value.ForEach(visit)
		} else if strings.Contains(value.Str, "://") {
			if text := mask(value.Str); text != value.Str {
				quoted, _ := json.Marshal(text)
				masked = strings.ReplaceAll(masked, value.Raw, string(quoted))
			}
		}
		return true
	}
	if strings.Contains(masked, "://") {
		event.ForEach(visit)
	}
	return masked
}

func eachEvent(trace io.ReadSeeker, visit func(gjson.Result)) error {
	if _, err := trace.Seek(0, io.SeekStart); err != nil {
		return err
	}
	decoder := json.NewDecoder(bufio.NewReaderSize(trace, 256<<10))
	// The events are the file's first array.
	token, err := decoder.Token()
	for err == nil && token != json.Delim('[') {
		token, err = decoder.Token()
	}
	var event json.RawMessage
	for err == nil && decoder.More() {
		if err = decoder.Decode(&event); err == nil {
			visit(gjson.ParseBytes(event))
		}
	}
	if err == nil {
		_, err = decoder.Token()
	}
	if err != nil {
		return fmt.Errorf("reading the browser's trace: %w", err)
	}
	return nil
}
