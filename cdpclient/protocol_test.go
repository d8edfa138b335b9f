package cdpclient_test

import (
	"encoding/json"
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/vera-browser/vera-browser/cdpclient"
	"github.com/vera-browser/vera-browser/internal/browsertest"
)

// member is a command, an event or a parameter of one, as the protocol describes it.
type member struct {
	Name       string
	Deprecated bool
	Parameters []member
}

type protocol struct {
	Domains []struct {
		Domain           string
		Commands, Events []member
	}
}

// use is a method or event that the source names, with the keys of the literal that follows it.
type use struct {
	place, name string
	keys        []string
}

// stillNeeded are deprecated today, but Chrome 124 has nothing in their place.
var stillNeeded = []string{"Network.emulateNetworkConditions"}

// optional may be unknown to an old Chrome, whose refusal is ignored.
var optional = []string{"Network.overrideNetworkState"}

func TestSourceHoldsToTheBrowsersProtocol(t *testing.T) {
	uses := usesInSource(t)
	if len(uses) < 150 {
		t.Fatalf("found only %d uses of the protocol", len(uses))
	}
	members := describe(t, uses)
	for _, u := range uses {
		known, exists := members[u.name]
		if !exists && slices.Contains(optional, u.name) {
			continue
		}
		if !exists || known.Deprecated && !slices.Contains(stillNeeded, u.name) {
			t.Errorf("%s: %s is unknown or deprecated", u.place, u.name)
			continue
		}
		for _, key := range u.keys {
			if !slices.ContainsFunc(known.Parameters, func(p member) bool { return p.Name == key && !p.Deprecated }) {
				t.Errorf("%s: the parameter %s of %s is unknown or deprecated", u.place, key, u.name)
			}
		}
	}
}

func usesInSource(t *testing.T) (uses []use) {
	t.Helper()
	files, named := token.NewFileSet(), regexp.MustCompile(`^[A-Z][A-Za-z]+\.[a-z][A-Za-z]+$`)
	err := filepath.WalkDir("..", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() == "node_modules" && entry.IsDir() {
			return fs.SkipDir
		}
		// The policy lists what Lighthouse may send, to any Chrome.
		if !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") || strings.HasSuffix(path, "lighthouse/policy.go") {
			return nil
		}
		file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		following := map[ast.Node]ast.Expr{}
		for node := range ast.Preorder(file) {
			if call, ok := node.(*ast.CallExpr); ok {
				for i := 1; i < len(call.Args); i++ {
					following[call.Args[i-1]] = call.Args[i]
				}
			} else if name := stringOf(node); named.MatchString(name) {
				uses = append(uses, use{files.Position(node.Pos()).String(), name, keysOf(following[node])})
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return uses
}

func stringOf(node ast.Node) (text string) {
	if literal, ok := node.(*ast.BasicLit); ok {
		text, _ = strconv.Unquote(literal.Value)
	}
	return text
}

func keysOf(node ast.Expr) (keys []string) {
	if literal, ok := node.(*ast.CompositeLit); ok {
		for _, element := range literal.Elts {
			if pair, ok := element.(*ast.KeyValueExpr); ok && stringOf(pair.Key) != "" {
				keys = append(keys, stringOf(pair.Key))
			}
		}
	}
	return keys
}

// describe returns the browser's commands and events. A build without its resources dies of being
// asked. For that one it is the published protocol of Chrome 127, less the commands that the browser refuses to know.
func describe(t *testing.T, uses []use) map[string]member {
	t.Helper()
	var described protocol
	exists := func(string) bool { return true }
	if response, err := http.Get("http://127.0.0.1:" + browsertest.Own(t, "0").Port() + "/json/protocol"); err == nil {
		defer func() { _ = response.Body.Close() }()
		if err := json.NewDecoder(response.Body).Decode(&described); err != nil {
			t.Fatal(err)
		}
	} else {
		t.Logf("the browser does not describe its protocol: %v", err)
		described, exists = published(t), answers(t)
	}
	members := map[string]member{}
	for _, domain := range described.Domains {
		for _, event := range domain.Events {
			members[domain.Domain+"."+event.Name] = event
		}
		for _, command := range domain.Commands {
			if name := domain.Domain + "." + command.Name; slices.ContainsFunc(uses, func(u use) bool { return u.name == name }) && exists(name) {
				members[name] = command
			}
		}
	}
	return members
}

func published(t *testing.T) (all protocol) {
	t.Helper()
	for _, name := range []string{"browser_protocol.json", "js_protocol.json"} {
		var part protocol
		data, err := os.ReadFile(filepath.Join("../node_modules/devtools-protocol/json", name))
		if err = errors.Join(err, json.Unmarshal(data, &part)); err != nil {
			t.Fatal(err)
		}
		all.Domains = append(all.Domains, part.Domains...)
	}
	return all
}

// answers returns a test that sends a command, with no parameters, to a blank tab of a browser of its own.
func answers(t *testing.T) func(command string) bool {
	t.Helper()
	const methodNotFound = -32601
	ctx, conn := t.Context(), connect(t, cdpclient.Config{URL: browsertest.Own(t, "0").URL})
	var tab struct{ TargetID, SessionID string }
	if err := errors.Join(
		conn.Browser().Go(ctx, "Target.createTarget", cdpclient.Params{"url": "about:blank"}).Wait(ctx, &tab),
		conn.Browser().Go(ctx, "Target.attachToTarget", cdpclient.Params{"targetId": tab.TargetID, "flatten": true}).Wait(ctx, &tab),
	); err != nil {
		t.Fatal(err)
	}
	return func(command string) bool {
		refusal, refused := errors.AsType[*cdpclient.ProtocolError](conn.Session(tab.SessionID).Go(ctx, command, nil).Wait(ctx, nil))
		return !refused || refusal.Code != methodNotFound
	}
}
