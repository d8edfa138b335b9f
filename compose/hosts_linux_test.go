package compose

import (
	"cmp"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/compose-spec/compose-go/v2/types"
)

// insideVariable is set, to the binary under test, in a test that runs on the agent's host.
const insideVariable = "VERA_TEST_ON_AGENT_HOST"

// hosts stands in for a Docker engine. Where it may, it gives the test and each sidecar network and
// mount namespaces of their own, joined by a bridge with no way out. Otherwise all are on loopback.
type hosts struct {
	binary   string
	separate bool
}

// withHosts builds the binary and runs test on the agent's host.
func withHosts(t *testing.T, test func(hosts)) {
	if binary := os.Getenv(insideVariable); binary != "" {
		run(t, "sh", "-ec", `
			mount -t tmpfs none /run
			printf '127.0.0.1 localhost\n::1 localhost\n172.30.0.11 chrome\n172.30.0.12 chrome\n' >/run/hosts
			mount --bind /run/hosts /etc/hosts
			ip link set lo up
			ip link add browser type bridge
			ip address add 172.30.0.2/24 dev browser
			ip link set browser up`)
		test(hosts{binary: binary, separate: true})
		return
	}
	binary := filepath.Join(t.TempDir(), "vera-browser")
	run(t, "go", "build", "-C", "..", "-o", binary, "./cmd/vera-browser")
	namespaces := []string{"--net", "--mount", "--pid", "--fork", "--kill-child", "--mount-proc"}
	if out, err := exec.Command("unshare", append(namespaces, "ip", "link", "add", "type", "veth")...).CombinedOutput(); err != nil {
		t.Logf("on loopback, because namespaces cannot be made: %v: %s", err, out)
		test(hosts{binary: binary})
		return
	}
	t.Setenv(insideVariable, binary)
	t.Log(run(t, "unshare", append(namespaces, os.Args[0], "-test.v", "-test.timeout=5m", "-test.run=^"+t.Name()+"$")...))
}

// container gives a command the service's file system, as an unprivileged user with no capabilities.
const container = `
	mount -t tmpfs none /home
	for tmpfs in $TMPFS; do
		mkdir -p "${tmpfs%%:*}"
		mount -t tmpfs -o "nosuid,nodev,noexec,${tmpfs#*:}" none "${tmpfs%%:*}"
	done
	for folder in / /home /run /dev/shm; do mount -o remount,bind,ro "$folder"; done
	cd /
	exec setpriv --reuid=1000 --regid=1000 --clear-groups --no-new-privs --bounding-set=-all "$@"`

// startSidecars starts two replicas of the service from its own flags, mounts and health check,
// and returns the endpoint that names both.
func (h hosts) startSidecars(t *testing.T, service types.ServiceConfig) string {
	entrypoint := []string{"bash", "-c", string(must(os.ReadFile("start-chromium"))(t)), "start-chromium"}
	env := []string{"PATH=" + os.Getenv("PATH"), "CHROME=" + cmp.Or(os.Getenv("CHROME"), "chromium-headless-shell")}
	var endpoints []string
	for _, replica := range []string{"11", "12"} {
		command, check := slices.Concat(entrypoint, service.Command), slices.Clone(service.HealthCheck.Test[1:])
		if h.separate {
			run(t, "sh", "-ec", `
				ip netns add chrome$0
				ip link add veth$0 master browser up type veth peer name eth0 netns chrome$0
				ip -n chrome$0 link set lo up
				ip -n chrome$0 link set eth0 addrgenmode none up
				ip -n chrome$0 address add 172.30.0.$0/24 dev eth0`, replica)
			enter := []string{
				"ip", "netns", "exec", "chrome" + replica,
				"env", "HOME=" + *service.Environment["HOME"], "TMPFS=" + strings.Join(service.Tmpfs, " "),
				"sh", "-ec", container, "container",
			}
			command, check = slices.Concat(enter, command), slices.Concat(enter, check)
			endpoints = []string{"ws://chrome:9222"}
		} else {
			port := freePortPair(t)
			moved := strings.NewReplacer("0.0.0.0", "127.0.0.1", "9222", port, "/tmp/profile", t.TempDir())
			for _, words := range [][]string{command[len(entrypoint):], check} {
				for i, word := range words {
					words[i] = moved.Replace(word)
				}
			}
			endpoints = append(endpoints, "ws://127.0.0.1:"+port)
		}
		log := background(t, "", env, command...)
		await(t, log, func() bool { return exec.Command(check[0], check[1:]...).Run() == nil })
	}
	return strings.Join(endpoints, ",")
}

// freePortPair returns a port that is free, as is the next, which start-chromium also takes.
func freePortPair(t *testing.T) string {
	for port := 19400; port < 19600; port += 2 {
		first, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port))
		if err != nil {
			continue
		}
		second, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port+1))
		first.Close()
		if err == nil {
			second.Close()
			return fmt.Sprint(port)
		}
	}
	t.Fatal("no free port")
	return ""
}

func run(t *testing.T, program string, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	command := exec.Command(program, args...)
	command.Stderr = &stderr
	out, err := command.Output()
	if err != nil {
		t.Fatalf("%s %q: %v\n%s%s", program, args, err, out, &stderr)
	}
	return strings.TrimSpace(string(out))
}

// background runs a command and its children until the test ends, and returns what reads their output.
func background(t *testing.T, dir string, env []string, words ...string) func() string {
	t.Helper()
	log := must(os.Create(filepath.Join(t.TempDir(), "log")))(t)
	command := exec.Command(words[0], words[1:]...)
	command.Dir, command.Env, command.Stdout, command.Stderr = dir, env, log, log
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = syscall.Kill(-command.Process.Pid, syscall.SIGKILL)
		_ = command.Wait()
		log.Close()
	})
	return func() string { return string(must(os.ReadFile(log.Name()))(t)) }
}

func await(t *testing.T, log func() string, ready func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !ready(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("not ready after a minute:\n%s", log())
		}
	}
}
