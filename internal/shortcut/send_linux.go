package shortcut

import (
	"errors"
	"slices"
	"strconv"
	"syscall"
	"unsafe"
)

// patience is in microseconds. A longer wait is left to the program, which knows about timeouts and signals.
const patience = 50_000

//nolint:gochecknoinits // running before the other packages' is its whole point
func init() {
	args := commandLine()
	socket, sent := send(args)
	if !sent {
		return
	}
	received, _ := readAll(socket, func(data []byte) bool { _, whole := DecodeAnswer(data); return whole })
	switch answer, whole := DecodeAnswer(received); {
	case !whole:
		waiting = &Waiting{Socket: socket, Received: received}
	case answer.Declined:
		_ = syscall.Close(socket)
	default:
		if err := writeAll(syscall.Stdout, answer.Stdout); errors.Is(err, syscall.EPIPE) {
			syscall.Exit(128 + int(syscall.SIGPIPE)) // The reader has had enough, as head does.
		} else if err != nil {
			answer = Answer{Status: 1, Stderr: []byte("vera-browser: cannot write the result: " + err.Error() + "\n")}
		}
		_ = writeAll(syscall.Stderr, answer.Stderr)
		syscall.Exit(answer.Status)
	}
}

func send(args []string) (socket int, sent bool) {
	if len(args) == 0 || !isPlainOutput(syscall.Stdout) || !isPlainOutput(syscall.Stderr) {
		return 0, false
	}
	socket, err := syscall.Socket(syscall.AF_UNIX, syscall.SOCK_STREAM|syscall.SOCK_CLOEXEC, 0)
	if err != nil {
		return 0, false
	}
	for _, timeout := range []int{syscall.SO_RCVTIMEO, syscall.SO_SNDTIMEO} {
		_ = syscall.SetsockoptTimeval(socket, syscall.SOL_SOCKET, timeout, &syscall.Timeval{Usec: patience})
	}
	if syscall.Connect(socket, &syscall.SockaddrUnix{Name: likelySocket(args)}) == nil {
		peer, err := syscall.GetsockoptUcred(socket, syscall.SOL_SOCKET, syscall.SO_PEERCRED)
		// A line that is cut short is never run.
		if err == nil && int(peer.Uid) == syscall.Getuid() && writeAll(socket, Line{Origin(), workingFolder(), args}.Encode()) == nil {
			return socket, true
		}
	}
	_ = syscall.Close(socket)
	return 0, false
}

// Origin is the same for two processes that would read a line alike: one executable, and the same settings in the environment.
func Origin() string {
	var file syscall.Stat_t
	if syscall.Stat("/proc/self/exe", &file) != nil {
		return ""
	}
	settings := slices.DeleteFunc(syscall.Environ(), func(variable string) bool {
		return !startsWith(variable, "VERA_BROWSER_", "XDG_", "PATH=", "TMPDIR=", "HOME=")
	})
	slices.Sort(settings)
	origin := []byte(strconv.FormatUint(file.Ino, 10) + " " + strconv.FormatInt(file.Mtim.Nano(), 10))
	for _, variable := range settings {
		origin = append(origin, " "+strconv.Itoa(len(variable))+":"+variable...)
	}
	return string(origin)
}

func startsWith(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return text[:min(len(text), len(prefix))] == prefix })
}

func likelySocket(args []string) string {
	session := getenv("VERA_BROWSER_SESSION")
	for i, arg := range args {
		if startsWith(arg, "--session=") {
			session = arg[len("--session="):]
		} else if arg == "--session" && i+1 < len(args) {
			session = args[i+1]
		}
	}
	if session == "" || slices.Contains([]byte(session), '/') {
		session = "default"
	}
	for _, place := range [][2]string{
		{"VERA_BROWSER_HOME", "/run/"}, {"XDG_RUNTIME_DIR", "/vera-browser/"}, {"XDG_CACHE_HOME", "/vera-browser/"}, {"HOME", "/.cache/vera-browser/"},
	} {
		if folder := getenv(place[0]); folder != "" {
			return folder + place[1] + session + ".sock"
		}
	}
	return ""
}

func getenv(name string) string {
	value, _ := syscall.Getenv(name)
	return value
}

// isPlainOutput is false for a terminal, which gets progress and no control characters, and for a pipe that does not block.
func isPlainOutput(descriptor int) bool {
	var settings syscall.Termios
	_, _, noTerminal := syscall.Syscall(syscall.SYS_IOCTL, uintptr(descriptor), syscall.TCGETS, uintptr(unsafe.Pointer(&settings)))
	flags, _, closed := syscall.Syscall(syscall.SYS_FCNTL, uintptr(descriptor), syscall.F_GETFL, 0)
	return noTerminal != 0 && closed == 0 && flags&syscall.O_NONBLOCK == 0
}

// workingFolder keeps the links in $PWD, as os.Getwd does.
func workingFolder() string {
	var named, actual syscall.Stat_t
	folder := getenv("PWD")
	if !startsWith(folder, "/") || syscall.Stat(folder, &named) != nil || syscall.Stat(".", &actual) != nil || named != actual {
		folder, _ = syscall.Getwd()
	}
	return folder
}

// commandLine is os.Args without the program's name.
func commandLine() []string {
	file, err := syscall.Open("/proc/self/cmdline", syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	defer func() { _ = syscall.Close(file) }()
	data, err := readAll(file, func([]byte) bool { return false })
	if words := fieldsEndingIn(0, data); err == nil && len(words) > 0 {
		return words[1:]
	}
	return nil
}

func readAll(descriptor int, enough func([]byte) bool) (data []byte, err error) {
	for !enough(data) {
		data = slices.Grow(data, max(1024, len(data)))
		count, err := syscall.Read(descriptor, data[len(data):cap(data)])
		if count <= 0 {
			return data, err
		}
		data = data[:len(data)+count]
	}
	return data, nil
}

func writeAll(descriptor int, data []byte) error {
	for len(data) > 0 {
		count, err := syscall.Write(descriptor, data)
		if err != nil && err != syscall.EINTR {
			return err
		}
		data = data[max(count, 0):]
	}
	return nil
}
