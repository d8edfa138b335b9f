package daemon

import (
	"bufio"
	"context"
	"io"
	"net"
	"os"
	"strconv"
	"strings"

	"github.com/vera-browser/vera-browser/internal/shortcut"
)

// longestLine is far above what a system lets a command line hold.
const longestLine = 16 << 20

// Interpreter answers a command line that has come by the shortcut. run is the session.
type Interpreter func(line shortcut.Line, run func(Request) Reply) shortcut.Answer

// readLine reads the rest of a line whose head has come.
func readLine(head []byte, reader *bufio.Reader) (line shortcut.Line, ok bool) {
	size, err := strconv.Atoi(strings.TrimSpace(string(head[1:])))
	if err != nil || size < 0 || size > longestLine {
		return line, false
	}
	fields := make([]byte, size)
	if _, err := io.ReadFull(reader, fields); err != nil {
		return line, false
	}
	return shortcut.DecodeLine(fields)
}

func (s *server) answerLine(ctx context.Context, conn net.Conn, line shortcut.Line) {
	answer := shortcut.Answer{Declined: true}
	if line.Origin == s.origin && s.origin != "" {
		answer = s.interpret(line, func(request Request) Reply {
			request.Build = s.build
			return s.run(ctx, request)
		})
	}
	_, _ = (new(net.Buffers(answer.Encode()))).WriteTo(conn)
}

// Await returns the answer to the line that the shortcut has sent.
func Await(ctx context.Context, waiting *shortcut.Waiting) (shortcut.Answer, error) {
	socket := os.NewFile(uintptr(waiting.Socket), "session")
	conn, err := net.FileConn(socket)
	if _ = socket.Close(); err != nil {
		return shortcut.Answer{}, brokenExchange(ctx)
	}
	defer func() { _ = conn.Close() }()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	rest, _ := io.ReadAll(conn) // A whole answer counts, however the connection ends.
	answer, whole := shortcut.DecodeAnswer(append(waiting.Received, rest...))
	if !whole {
		return answer, brokenExchange(ctx)
	}
	return answer, nil
}
