package profile

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"

	"github.com/vera-browser/vera-browser/internal/atomicfile"
	"github.com/vera-browser/vera-browser/internal/fault"
)

// WriteFile writes a storageState file that only its owner can read.
func WriteFile(path string, state State) error {
	return document{State: state}.write(path)
}

// write puts each cookie, item and database on a line of its own. They are streamed, because a
// profile is written often and encoding it whole would take several times its size in memory.
func (d document) write(path string) error {
	return atomicfile.Write(path, atomicfile.Private, func(file io.Writer) error {
		w := &listWriter{out: bufio.NewWriterSize(file, 64<<10)}
		w.document(d)
		if w.size > MaxFileBytes {
			return fault.New(fault.TooLarge, "the state for %s is over the limit of %d MB", path, MaxFileBytes>>20).
				WithHint("keep fewer sites in one file or profile")
		}
		if err := w.flush(); err != nil {
			return fault.New(fault.File, "cannot write %s: %w", path, err).WithHint("free some space on its disk")
		}
		return nil
	})
}

type listWriter struct {
	out  *bufio.Writer
	size int64
	err  error // from reading a database
}

func (w *listWriter) put(data []byte) {
	w.size += int64(len(data))
	_, _ = w.out.Write(data) // flush reports it
}

func (w *listWriter) flush() error { return cmp.Or(w.err, w.out.Flush()) }

func writeList[T any](w *listWriter, key string, list []T, write func(T)) {
	w.put([]byte(key + "["))
	separator, later := []byte("\n"), []byte(",\n")
	for _, entry := range list {
		w.put(separator)
		write(entry)
		separator = later
	}
	w.put([]byte("]"))
}

func (w *listWriter) document(d document) {
	if w.put([]byte("{")); d.Version != 0 {
		w.put(fmt.Appendf(nil, `"version":%d,`, d.Version))
	}
	writeList(w, `"cookies":`, d.Cookies, func(c Cookie) { w.put(encode(c)) })
	byPartitioned := map[bool][]Origin{}
	for _, o := range d.Origins {
		byPartitioned[o.place().partitioned()] = append(byPartitioned[o.place().partitioned()], o)
	}
	writeList(w, `,"origins":`, byPartitioned[false], w.origin)
	if partitions := byPartitioned[true]; partitions != nil {
		writeList(w, `,"partitionedOrigins":`, partitions, w.origin)
	}
	w.put([]byte("}\n"))
}

func (w *listWriter) origin(o Origin) {
	w.put(append([]byte(`{"origin":`), encode(o.Origin)...))
	if o.PartitionKey != "" {
		w.put(append([]byte(`,"partitionKey":`), encode(o.PartitionKey)...))
	}
	writeList(w, `,"localStorage":`, o.LocalStorage, func(item Item) { w.put(encode(item)) })
	if len(o.IndexedDB) > 0 {
		writeList(w, `,"indexedDB":`, o.IndexedDB, w.database)
	}
	w.put([]byte("}"))
}

func (w *listWriter) database(d Database) {
	w.size += d.bytes
	if _, err := io.Copy(w.out, d.content()); w.err == nil {
		w.err = err
	}
}

// encode is for this package's own types, all of whose values are JSON.
func encode(value any) []byte {
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
	return bytes.TrimSpace(data.Bytes())
}
