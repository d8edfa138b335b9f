package actions_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/vera-browser/vera-browser/actions"
	"github.com/vera-browser/vera-browser/cdpclient"
)

// withoutNetwork starts the Chrome that its twin links to, which is root in its namespace.
const withoutNetwork = `#!/bin/sh
exec unshare --map-root-user --net "$(readlink "$0.real")" --no-sandbox "$@"
`

func TestPagesAreOnlineOnAMachineWithNoNetwork(t *testing.T) {
	t.Parallel()
	chrome, wrapper := must(cdpclient.FindChrome(os.Getenv("CHROME")))(t), filepath.Join(t.TempDir(), "chrome")
	if err := os.Symlink(chrome, wrapper+".real"); err != nil {
		t.Fatal(err)
	}
	if err := exec.Command("unshare", "--map-root-user", "--net", "true").Run(); err != nil {
		t.Logf("with this machine's network, because a namespace cannot be made: %v", err)
		wrapper = chrome
	} else if err := os.WriteFile(wrapper, []byte(withoutNetwork), 0o700); err != nil {
		t.Fatal(err)
	}
	s := actions.New(actions.Config{Home: t.TempDir(), Chrome: wrapper})
	defer closeNow(t, s)
	must(s.Open(t.Context(), actions.OpenInput{URL: "about:blank"}))(t)
	if evalJSON(t, s, `navigator.userAgent.match(/Chrome.(\d+)/)[1] >= 156`) == "true" {
		holds(t, s, "navigator.onLine", true)
	}
	emulateAs(t, s, actions.Emulation{Offline: new(true)})
	must(s.Reload(t.Context(), actions.MoveInput{}))(t)
	holds(t, s, "navigator.onLine", false)
	emulateAs(t, s, actions.Emulation{Offline: new(false)})
	holds(t, s, "navigator.onLine", true)
}
