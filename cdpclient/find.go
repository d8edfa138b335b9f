package cdpclient

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"github.com/vera-browser/vera-browser/internal/fault"
)

const installHint = "install one (Debian: apt install chromium-headless-shell; macOS: brew install --cask google-chrome), " +
	"name it with --chrome, or start the sidecar (docker compose -f docker-compose.browser.yml up --wait) and set VERA_BROWSER_URL"

// FindChrome returns the path of the named executable or, where named is empty, of an installed Chrome.
func FindChrome(named string) (string, error) {
	if named != "" {
		path, err := exec.LookPath(named)
		if err != nil {
			return "", fault.New(fault.NotInstalled, "cannot use the Chrome %q: %w", named, err).WithHint(installHint)
		}
		return path, nil
	}
	for _, candidate := range usualChromes() {
		if path, err := exec.LookPath(candidate); err == nil {
			return path, nil
		}
	}
	return "", fault.New(fault.NotInstalled, "no browser: VERA_BROWSER_URL is not set and no Chrome is installed").WithHint(installHint)
}

// usualChromes starts with the headless shells, which open a page fastest.
func usualChromes() []string {
	names := []string{
		"chromium-headless-shell", "chrome-headless-shell",
		"google-chrome-stable", "google-chrome", "chromium", "chromium-browser", "chrome", "microsoft-edge",
	}
	switch runtime.GOOS {
	case "darwin":
		for _, folder := range []string{"/Applications", filepath.Join(os.Getenv("HOME"), "Applications")} {
			for _, app := range []string{"Google Chrome", "Chromium", "Microsoft Edge"} {
				names = append(names, filepath.Join(folder, app+".app", "Contents", "MacOS", app))
			}
		}
	case "windows":
		for _, variable := range []string{"ProgramFiles", "ProgramFiles(x86)", "LocalAppData"} {
			for _, program := range []string{`Google\Chrome\Application\chrome.exe`, `Microsoft\Edge\Application\msedge.exe`} {
				names = append(names, filepath.Join(os.Getenv(variable), program))
			}
		}
	default:
		names = append(names, "/opt/google/chrome/chrome", "/snap/bin/chromium")
	}
	return names
}
