package cli

import (
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func parsed(t *testing.T, stdin string, args ...string) string {
	t.Helper()
	inv := &invocation{Process: Process{Stdin: strings.NewReader(stdin)}}
	if _, err := inv.parse(args); err != nil {
		t.Fatalf("%q: %v", args, err)
	}
	data, _ := json.Marshal([]any{inv.Name, inv.input, inv.flags.Allow, inv.options})
	return string(data)
}

func TestFlagsMeanTheSameWhereverTheyStand(t *testing.T) {
	const want = `["tab new",{"url":"a.test","viewport":["mobile"],"header":["A: b, c"],"offline":true,"timeout":1500},["x.test","y.test"],{"session":"s","json":true}]`
	flags := [][]string{{"--viewport", "mobile"}, {"--header", "A: b, c"}, {"--offline"}, {"--timeout=1.5s"}, {"-allow", "x.test, y.test"}, {"--session", "s"}, {"--json"}}
	random := rand.New(rand.NewPCG(7, 8))
	for range 200 {
		parts := [][]string{{"tab"}, {"new"}, {"a.test"}}
		for _, flag := range flags {
			parts = slices.Insert(parts, random.IntN(len(parts)+1), flag)
		}
		if got := parsed(t, "", slices.Concat(parts...)...); got != want {
			t.Fatalf("%q gave %s", parts, got)
		}
	}
}

func TestWordsThatLookLikeFlags(t *testing.T) {
	for script, args := range map[string][]string{
		"-300": {"-300"}, "- 1": {"- 1"}, "h": {"h"}, "help": {"help"}, "--json": {"--", "--json"}, "-x": {"--script", "-x"}, "a\\nb": {"-"},
	} {
		if got := parsed(t, "\ufeffa\r\nb\r\n", append([]string{"eval"}, args...)...); got != `["eval",{"script":"`+script+`"},null,{}]` {
			t.Errorf("%q gave %s", args, got)
		}
	}
}

func TestControlCharactersAreSpeltOut(t *testing.T) {
	if got := string(harmless([]byte("a\x1b[2J\u009b\r\tä\n"))); got != "a\\u001b[2J\\u009b\\u000d\tä\n" {
		t.Errorf("got %q", got)
	}
}
