package compose

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/moby/patternmatcher"
	"github.com/moby/patternmatcher/ignorefile"
)

func TestBuildContextHasTheSourcesAndNoOutput(t *testing.T) {
	file := must(os.Open("../.dockerignore"))(t)
	defer file.Close()
	ignored := must(patternmatcher.New(must(ignorefile.ReadAll(file))(t)))(t)

	const sources = `{{if and .Module .Module.Main}}{{range .GoFiles}}{{$.Dir}}/{{.}}
{{end}}{{range .EmbedFiles}}{{$.Dir}}/{{.}}
{{end}}{{end}}`
	root := must(filepath.Abs(".."))(t)
	listed := string(must(exec.Command("go", "list", "-C", root, "-deps", "-f", sources, "./cmd/vera-browser").Output())(t))
	equal(t, "the skill is embedded", strings.Contains(listed, "SKILL.md"), true)
	for path := range strings.FieldsFuncSeq(listed, func(r rune) bool { return r == '\n' }) {
		path = must(filepath.Rel(root, path))(t)
		equal(t, path+" is ignored", must(ignored.MatchesOrParentMatches(path))(t), false)
	}
	for _, path := range []string{"auth.json", ".env", "screenshots/a.png", "node_modules/vite/package.json", ".git/config"} {
		equal(t, path+" is ignored", must(ignored.MatchesOrParentMatches(path))(t), true)
	}
}

func TestAgentImageHasTheGoVersionOfTheModule(t *testing.T) {
	_, version, _ := strings.Cut(string(must(os.ReadFile("../go.mod"))(t)), "\ngo ")
	parts := strings.SplitN(strings.Fields(version)[0], ".", 3)
	image := "golang:" + parts[0] + "." + parts[1] + "-"
	equal(t, "builds on "+image, strings.Contains(dockerfile(t, load(t, nil, stackFile).Services["agent"]), image), true)
}
