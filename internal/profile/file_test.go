package profile

import (
	"bufio"
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/vera-browser/vera-browser/internal/fault"
)

const fixture = "testdata/version1/state.json"

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		check(t, err)
		return value
	}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t rapid.TB, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateComparable(Database{})); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func fails(t testing.TB, err error, code fault.Code, part string) {
	t.Helper()
	if !fault.Is(err, code) || !strings.Contains(err.Error(), part) || fault.From(err).Hint == "" {
		t.Errorf("got %v, want %s with %q and a hint", err, code, part)
	}
}

func tempFile(t testing.TB, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "state.json")
	check(t, os.WriteFile(path, []byte(content), 0o644))
	return path
}

func jsonOf(t testing.TB, value any) string {
	t.Helper()
	return string(must(json.Marshal(value))(t))
}

func written(state State) json.RawMessage {
	var data bytes.Buffer
	w := &listWriter{out: bufio.NewWriter(&data)}
	w.document(document{State: state})
	_ = w.flush()
	return data.Bytes()
}

func TestFilesAsEditorsSaveThem(t *testing.T) {
	clean, want := string(must(os.ReadFile(fixture))(t)), must(ReadFile(fixture))(t)
	crlf := strings.ReplaceAll(clean, "\n", "\r\n")
	for name, content := range map[string]string{
		"BOM":       "\ufeff" + clean,
		"CRLF":      crlf,
		"UTF-16 LE": must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf))(t),
		"UTF-16 BE": must(unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(clean))(t),
	} {
		equal(t, name, jsonOf(t, written(must(ReadFile(tempFile(t, content)))(t))), jsonOf(t, written(want)))
	}
}

func TestHandWrittenFileIsFilledIn(t *testing.T) {
	got := must(ReadFile(tempFile(t, `{
		"cookies": [
			{"name": "a", "value": "old", "domain": "xn--bcher-kva.test"},
			{"name": "a", "value": "1", "url": "HTTPS://Bücher.test:8443/x", "sameSite": "strict", "expires": null},
			{"name": "b", "value": "", "url": "http://[::1]:3000"}],
		"origins": [{"origin": "https://Ｓhop.test:443/"}]}`)))(t)
	equal(t, "state", got, State{
		Cookies: []Cookie{
			{Name: "a", Value: "1", Domain: "xn--bcher-kva.test", Path: "/", Expires: -1, Secure: true, SameSite: "Strict"},
			{Name: "b", Domain: "[::1]", Path: "/", Expires: -1, SameSite: "Lax"},
		},
		Origins: []Origin{{Origin: "https://shop.test", LocalStorage: []Item{}, IndexedDB: []Database{}}},
	})
}

func TestDamagedFilesNameTheirFault(t *testing.T) {
	for content, part := range map[string]string{
		"":                              "line 1 is not JSON",
		"{\n\"cookies\": [\n{\"name\":": "line 3 is not JSON",
		`{"cookies": []} {}`:            "not JSON",
		`null`:                          "not a storageState",
		`[{"name": "a"}]`:               "not a storageState",
		`{"name": "a package"}`:         "not a storageState",
		`{"version": 2, "cookies": {}}`: "format version 2",
		`{"cookies": [{"name": "a"}]}`:  "cookie 1 lacks its name or value",
		`{"cookies": [{"value": 12}]}`:  "cookies.value cannot be a JSON number",

		`{"cookies": [{"name": "a", "value": ""}]}`:                                       `cookie 1 ("a"): it has neither`,
		`{"cookies": [{"name": "", "value": "1", "domain": "a.test", "sameSite": "no"}]}`: "not Strict, Lax or None",
		`{"origins": [{"origin": "file:///etc"}]}`:                                        "not an http or https",
		`{"origins": [{"origin": "http://a.test", "localStorage": [{"name": "a"}]}]}`:     "lacks its name or value",
		`{"origins": [{"origin": "http://a.test", "localStorage": [{"value": null}]}]}`:   "not a string",
		`{"origins": [{"origin": "http://a.test", "indexedDB": [{"name": "d"}]}]}`:        `"d" lacks its version`,
		`{"origins": [{"indexedDB": [{"name": "d", "stores": [{"records": [1]}]}]}]}`:     `stores.records of the database "d" cannot be a JSON number`,
	} {
		_, err := ReadFile(tempFile(t, content))
		fails(t, err, fault.Damaged, part)
	}
}

func TestFilesThatCannotBeRead(t *testing.T) {
	_, err := ReadFile(filepath.Join(t.TempDir(), "absent.json"))
	fails(t, err, fault.File, "absent.json")
	_, err = ReadFile(tempFile(t, "{\"cookies\": [], \"caf\xe9\": 1}"))
	fails(t, err, fault.File, "UTF-8")
	path := tempFile(t, "")
	check(t, os.Truncate(path, MaxFileBytes+1))
	_, err = ReadFile(path)
	fails(t, err, fault.TooLarge, "32 MB")
}

func TestStateTooLargeToReadIsNotWritten(t *testing.T) {
	path := tempFile(t, "before")
	huge := must(newDatabase("huge", bytes.NewReader(make([]byte, MaxFileBytes)), MaxFileBytes))(t)
	fails(t, WriteFile(path, State{Origins: []Origin{{IndexedDB: []Database{huge}}}}), fault.TooLarge, "32 MB")
	equal(t, "file", string(must(os.ReadFile(path))(t)), "before")
}

func TestEmptyStateHasBothLists(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "state.json")
	check(t, WriteFile(path, State{}))
	equal(t, "file", string(must(os.ReadFile(path))(t)), `{"cookies":[],"origins":[]}`+"\n")
}

func TestMergeKeepsWhatIsNotReplaced(t *testing.T) {
	state := func(cookies []Cookie, items ...Item) State {
		return State{Cookies: cookies, Origins: []Origin{{Origin: "http://a.test", LocalStorage: items, IndexedDB: []Database{}}}}
	}
	plain, partitioned := Cookie{Name: "a", Value: "1"}, Cookie{Name: "a", Value: "2", PartitionKey: "https://b.test"}
	later := Cookie{Name: "a", Value: "3"}
	got := state([]Cookie{plain, partitioned}, Item{`"x"`, `"1"`}, Item{`"y"`, `"1"`}).Merge(state([]Cookie{later}, Item{`"y"`, `"2"`}))
	equal(t, "merged", got, state([]Cookie{later, partitioned}, Item{`"x"`, `"1"`}, Item{`"y"`, `"2"`}))
}

// checkStable holds that whatever is accepted can be written, and then reads as itself.
func checkStable(t rapid.TB, data []byte) {
	first, err := parse(data)
	if err != nil {
		return
	}
	once := written(first)
	second, err := parse(once)
	if err != nil {
		t.Fatalf("%s: %v", once, err)
	}
	equal(t, "written again", string(written(second)), string(once))
}

func TestEditedFilesAreRefusedOrStable(t *testing.T) {
	lines := bytes.SplitAfter(must(os.ReadFile(fixture))(t), []byte("\n"))
	edits := rapid.Custom(func(t *rapid.T) []byte {
		at := rapid.IntRange(0, len(lines)-1).Draw(t, "line")
		value, _ := json.Marshal(rapid.OneOf(rapid.String().AsAny(), rapid.Int().AsAny(), rapid.Just[any](nil)).Draw(t, "value"))
		var edited []byte
		if key, _, ok := bytes.Cut(lines[at], []byte(": ")); ok {
			edited = []byte(string(key) + ":" + string(value) + strings.Repeat(",", bytes.Count(lines[at], []byte(",\n"))))
		}
		return bytes.Join([][]byte{bytes.Join(lines[:at], nil), edited, bytes.Join(lines[at+1:], nil)}, nil)
	})
	for seed := range 500 {
		checkStable(t, edits.Example(seed))
	}
}

func FuzzParse(f *testing.F) {
	f.Add(must(os.ReadFile(fixture))(f))
	f.Add([]byte(`{"cookies":[{"name":"a","value":"","url":"http://[::1]:80"}],"origins":[{"origin":"http://é.test"}]}`))
	f.Fuzz(func(t *testing.T, data []byte) { checkStable(t, data) })
}
