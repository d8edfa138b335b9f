package compose

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/compose-spec/compose-go/v2/cli"
	"github.com/compose-spec/compose-go/v2/types"
	"github.com/google/go-cmp/cmp"
)

const stackFile = "../docker-compose.browser.yml"

// load reads the files as `docker compose -f ...` does, with env as the only variables.
func load(t *testing.T, env []string, files ...string) *types.Project {
	t.Helper()
	options := must(cli.NewProjectOptions(files, cli.WithEnv(env), cli.WithDefaultProfiles()))(t)
	return must(options.LoadProject(t.Context()))(t)
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func write(t *testing.T, path, text string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func networks(service types.ServiceConfig) []string {
	return slices.Sorted(slices.Values(service.NetworksByPriority()))
}

func dockerfile(t *testing.T, service types.ServiceConfig) string {
	t.Helper()
	return string(must(os.ReadFile(filepath.Join(service.Build.Context, service.Build.Dockerfile)))(t))
}

func checkFenced(t *testing.T, project *types.Project) {
	t.Helper()
	chrome := project.Services["chrome"]
	equal(t, "networks", networks(chrome), []string{"browser"})
	equal(t, "internal", project.Networks["browser"].Internal, true)
	equal(t, "published ports", len(chrome.Ports), 0)
	equal(t, "volumes", len(chrome.Volumes), 0)
	equal(t, "read-only root", chrome.ReadOnly, true)
	equal(t, "dropped capabilities", chrome.CapDrop, []string{"ALL"})
	equal(t, "added capabilities", len(chrome.CapAdd), 0)
	equal(t, "security options", chrome.SecurityOpt, []string{"no-new-privileges:true"})
	for _, mount := range chrome.Tmpfs {
		equal(t, mount+" has a size", strings.Contains(mount, "size="), true)
	}
	equal(t, "pages may drive the browser", strings.Contains(strings.Join(chrome.Command, " "), "remote-allow-origins"), false)
}

func TestSidecarIsFencedAndBounded(t *testing.T) {
	project := load(t, nil, stackFile)
	checkFenced(t, project)
	chrome := project.Services["chrome"]
	equal(t, "image", chrome.Image, "zenika/alpine-chrome:124")
	equal(t, "memory", chrome.MemLimit, 2<<30)
	equal(t, "shared memory", chrome.ShmSize, 2<<30)
	equal(t, "CPUs", chrome.CPUS, 2)
	equal(t, "init", *chrome.Init, true)
	equal(t, "restart", chrome.Restart, "unless-stopped")
	equal(t, "a fixed name, which forbids --scale", chrome.ContainerName, "")
}

func TestAgentWaitsForTheSidecarAndSharesItsOutput(t *testing.T) {
	project := load(t, nil, stackFile)
	agent := project.Services["agent"]
	equal(t, "networks", networks(agent), []string{"browser", "default"})
	equal(t, "condition", agent.DependsOn["chrome"].Condition, types.ServiceConditionHealthy)
	equal(t, "endpoint", *agent.Environment["VERA_BROWSER_URL"], "ws://chrome:9222")
	equal(t, "allowed", *agent.Environment["VERA_BROWSER_ALLOW"], "own=host.docker.internal")
	equal(t, "the Docker host", agent.ExtraHosts["host.docker.internal"], []string{"host-gateway"})
	output := agent.Volumes[0]
	equal(t, "output", []string{output.Source, output.Target}, []string{filepath.Join(project.WorkingDir, "screenshots"), "/tmp/vera-browser"})
}

func TestVariables(t *testing.T) {
	project := load(t, []string{
		"CHROME_IMAGE=mine:1", "CHROME_MEMORY=4g", "CHROME_CPUS=0.5", "CHROME_CDP_PORT=9333",
		"AGENT_USER=501:20", "SCREENSHOTS_DIR=/srv/shots", "VERA_BROWSER_ALLOW=",
	}, stackFile, "host.yml")
	chrome, agent := project.Services["chrome"], project.Services["agent"]
	equal(t, "image", chrome.Image, "mine:1")
	equal(t, "memory", chrome.MemLimit, 4<<30)
	equal(t, "CPUs", chrome.CPUS, 0.5)
	equal(t, "port", chrome.Ports[0].Published, "9333")
	equal(t, "user", agent.User, "501:20")
	equal(t, "owner of the output", agent.PostStart[0].Command[2], "501:20")
	equal(t, "output", agent.Volumes[0].Source, "/srv/shots")
	equal(t, "allowed", *agent.Environment["VERA_BROWSER_ALLOW"], "")
}

func TestHostOverlayPublishesOnLoopbackAlone(t *testing.T) {
	project := load(t, nil, stackFile, "host.yml")
	chrome := project.Services["chrome"]
	equal(t, "ports", chrome.Ports, []types.ServicePortConfig{
		{Mode: "ingress", HostIP: "127.0.0.1", Published: "9222", Target: 9222, Protocol: "tcp"},
	})
	equal(t, "networks", networks(chrome), []string{"browser", "browser-outside"})
	equal(t, "internal", project.Networks["browser-outside"].Internal, false)
}

func TestChromiumOverlayChangesOnlyTheImage(t *testing.T) {
	project := load(t, nil, stackFile, "chromium.yml")
	checkFenced(t, project)
	chrome := project.Services["chrome"]
	equal(t, "image, which the build would be tagged as", chrome.Image, "")
	equal(t, "the image has the health check's program", strings.Contains(dockerfile(t, chrome), " "+chrome.HealthCheck.Test[1]+" "), true)
}

func TestJoinsAUsersOwnProject(t *testing.T) {
	source := must(filepath.Abs(".."))(t)
	stack := filepath.Join(source, "docker-compose.browser.yml")
	const shop = "name: shop\nservices:\n  web:\n    image: nginx\n"
	for name, project := range map[string]*types.Project{
		"overlay": load(t, []string{"VERA_BROWSER_SOURCE=" + source}, write(t, filepath.Join(t.TempDir(), "compose.yml"), shop), stack),
		"include": load(t, nil, write(t, filepath.Join(t.TempDir(), "compose.yml"), shop+"include: ['"+stack+"']\n")),
	} {
		t.Run(name, func(t *testing.T) {
			checkFenced(t, project)
			equal(t, "name", project.Name, "shop")
			equal(t, "web's networks", networks(project.Services["web"]), []string{"default"})
			equal(t, "agent's networks", networks(project.Services["agent"]), []string{"browser", "default"})
			equal(t, "agent builds from our source", strings.Contains(dockerfile(t, project.Services["agent"]), "./cmd/vera-browser"), true)
		})
	}
}
