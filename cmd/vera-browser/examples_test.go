package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func readFile(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("..", "..", path))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// The examples run in a shell, with docs/example.html as the dev server. The Docker ones need an engine.
func TestDocumentedExamplesRun(t *testing.T) {
	params := scriptParams(t)
	params.Dir = t.TempDir()
	page := readFile(t, "docs/example.html")
	asTyped := strings.NewReplacer("go run ./cmd/vera-browser", "vera-browser")
	for _, name := range []string{"README.md", "SKILL.md"} {
		var examples strings.Builder
		for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(readFile(t, name), -1) {
			if !strings.HasPrefix(block[1], "docker ") {
				examples.WriteString(block[1])
			}
		}
		script := strings.Join([]string{
			`exec sh -c 'sed "s/localhost:5173/$SITE/" examples | sh -ex'`, `stdout 'Ordered \w+ for ada@example.com'`,
			"-- examples --", asTyped.Replace(examples.String()), "-- site/index.html --", page, "-- docs/example.html --", page,
		}, "\n")
		if err := os.WriteFile(filepath.Join(params.Dir, name+".txtar"), []byte(script), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	testscript.Run(t, params)
}

func TestSkillLeadsWithItsTriggerWords(t *testing.T) {
	_, description, _ := strings.Cut(readFile(t, "SKILL.md"), "\ndescription: ")
	for _, word := range []string{"screenshot", "mobile layout", "responsive", "viewport", "visual review", "spa", "headless browser"} {
		if !strings.Contains(strings.ToLower(description[:120-len("---\nname: vera-browser\ndescription: ")]), word) {
			t.Errorf("%q is not in the skill's first 120 characters", word)
		}
	}
}
