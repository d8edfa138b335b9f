package actions_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/vera-browser/vera-browser/actions"
	"github.com/vera-browser/vera-browser/internal/browsertest"
	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/model"
	provider "github.com/vera-browser/vera-browser/internal/model/modeltest"
)

func sessionWithModel(t *testing.T, server *provider.Server) *actions.Session {
	t.Helper()
	endpoint := must(model.FromEnv(func(name string) string { return server.Env()[name] }))(t)
	return newSession(t, actions.Config{ModelClient: endpoint})
}

// actOn answers with an action on the element that the page's outline gives that name.
func actOn(name, action string) provider.Answer {
	return provider.SayFor(func(chat provider.Chat) string {
		_, page, _ := strings.Cut(chat.Texts[0], "The page now:")
		found := regexp.MustCompile(`"` + name + `".*\[ref=(e\d+)\]`).FindStringSubmatch(page)
		if found == nil {
			return `{"action":"give_up","reason":"no ` + name + `"}`
		}
		return fmt.Sprintf(`{"target":%q,%s}`, found[1], action)
	})
}

func TestModelOperationsNeedAModel(t *testing.T) {
	t.Parallel()
	s, site := newSession(t), browsertest.NewSite(t)
	url := site.Handle("/", func(http.ResponseWriter, *http.Request) { t.Error("the page was loaded for nothing") })
	for name, input := range map[string]string{"look": "", "extract": `,"schema":{"type":"object"}`, "task": `,"instruction":"Buy"`} {
		op := actions.Lookup(name)
		outcome := op.Run(t.Context(), s, actions.Caller{Env: map[string]string{}}, must(op.Decode(fmt.Appendf(nil, `{"url":%q%s}`, url, input)))(t))
		failsWith(t, outcome.Err, fault.ModelUnavailable, "VERA_BROWSER_MODEL_URL")
	}
}

func TestLookSendsTilesAndKeepsNone(t *testing.T) {
	t.Parallel()
	server := provider.DeepSeek(t, provider.Say("A tall page."))
	url := browsertest.NewSite(t).Page("/", `<body style="margin:0"><div style="height:4000px;background:linear-gradient(red,blue)">Top</div>`)
	caller := actions.Caller{Env: server.Env(), TempDir: t.TempDir()}
	outcome := actions.Lookup("look").Run(t.Context(), newSession(t), caller, &actions.LookInput{Visit: actions.Visit{URL: url}, Instruction: "How tall?"})
	if outcome.Err != nil || outcome.Result.String() != "A tall page." {
		t.Fatalf("got %+v", outcome)
	}
	if left, _ := os.ReadDir(caller.OutputDir()); len(server.Chats()[0].Pictures) != 3 || server.Uploads() != 3 || len(left) != 0 {
		t.Errorf("%d pictures were sent, and %d files left", len(server.Chats()[0].Pictures), len(left))
	}
}

func TestExtractReadsThePageButNotItsSecrets(t *testing.T) {
	t.Parallel()
	server := provider.OpenAI(t, provider.Say(`{"price":"4.50"}`), provider.Say(`{"price":4.5}`))
	url := browsertest.NewSite(t).Page("/", `<h1>Tea</h1><p>Price: 4.50</p><input type=password value=hunter2>`)
	schema := filepath.Join(t.TempDir(), "schema.json")
	must(0, os.WriteFile(schema, []byte("\ufeff{\"type\":\"object\",\r\n\"properties\":{\"price\":{\"type\":\"number\"}}}\r\n"), 0o600))(t)
	result := must(sessionWithModel(t, server).Extract(t.Context(), actions.ExtractInput{Visit: actions.Visit{URL: url + "?token=s3cr3tvalue"}, SchemaFile: schema}))(t)
	if result.String() != `{"price":4.5}` || result.Usage.InputTokens != 2*provider.InputTokens {
		t.Errorf("got %+v", result)
	}
	if sent := server.Chats()[0].Texts[0]; !strings.Contains(sent, "Price: 4.50") || strings.Contains(sent, "hunter2") || strings.Contains(sent, "s3cr3tvalue") {
		t.Errorf("the model got: %s", sent)
	}
}

const orderPage = `<label>Name <input id=who></label><label>Size <select id=size><option>S<option>L</select></label>
	<button onclick="out.textContent = 'Order 17 for ' + who.value + ', ' + size.value">Order</button><p id=out></p>`

func TestTaskWorksFromSnapshotsAndItsHistory(t *testing.T) {
	t.Parallel()
	server := provider.OpenAI(t,
		provider.Say("Sure, I will."), provider.Say(`{"action":"screenshot"}`), actOn("Name", `"action":"fill","text":"Ada","note":"size next"`),
		actOn("Size", `"action":"select","values":["L"]`), actOn("Order", `"action":"click"`), provider.Say(`{"action":"done","answer":"Order 17"}`))
	s := sessionWithModel(t, server)
	result := must(s.Task(t.Context(), actions.TaskInput{URL: browsertest.NewSite(t).Page("/", orderPage), Instruction: "Order an L for Ada", MaxSteps: 5}))(t)
	holds(t, s, "out.textContent", "Order 17 for Ada, L")
	if result.Answer != "Order 17" || len(result.Steps) != 5 || result.Steps[0].OK || !result.Steps[4].OK || result.Usage.Requests != 6 {
		t.Errorf("got %+v", result)
	}
	for i, chat := range server.Chats() {
		if (len(chat.Pictures) > 0) != (i == 2) {
			t.Errorf("request %d has %d pictures", i, len(chat.Pictures))
		}
	}
	last := server.Chats()[5].Texts[0]
	for _, want := range []string{"The task: Order an L for Ada\n", "size next", "Order 17 for Ada, L\n</untrusted-", "No steps are left"} {
		if !strings.Contains(last, want) {
			t.Errorf("%q is missing from: %s", want, last)
		}
	}
}

func TestTaskFailsWhereItIsNotDone(t *testing.T) {
	t.Parallel()
	url := browsertest.NewSite(t).Page("/", `<button onclick="window.count = (window.count ?? 0) + 1">More</button>`)
	more := actOn("More", `"action":"click"`)
	s := sessionWithModel(t, provider.OpenAI(t, more, more, more, provider.Say(`{"action":"give_up","reason":"it is sold out"}`)))
	result, err := s.Task(t.Context(), actions.TaskInput{URL: url, Instruction: "Buy", MaxSteps: 2})
	failsWith(t, err, fault.ModelFailed, "not done after 2 steps")
	if holds(t, s, "count", 2); len(result.Steps) != 2 || result.Usage.Requests != 3 {
		t.Errorf("got %+v", result)
	}
	_, err = s.Task(t.Context(), actions.TaskInput{Instruction: "Buy"})
	failsWith(t, err, fault.ModelFailed, "gave up: it is sold out")
}

func TestTaskHasAModelsRights(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "private.html")
	must(0, os.WriteFile(file, []byte("private"), 0o600))(t)
	attempts := []string{
		`{"action":"eval","script":"window.ran = true"}`, `{"action":"wait","fn":"window.ran = true"}`, `{"action":"snapshot","reveal":true}`,
		`{"action":"cookies"}`, fmt.Sprintf(`{"action":"open","url":%q}`, file), `{"action":"done","answer":"nothing worked"}`,
	}
	var script []provider.Answer
	for _, attempt := range attempts {
		script = append(script, provider.Say(attempt))
	}
	s := sessionWithModel(t, provider.OpenAI(t, script...))
	result := must(s.Task(t.Context(), actions.TaskInput{URL: browsertest.NewSite(t).Page("/", "<p>Hello"), Instruction: "Read it"}))(t)
	for i, step := range result.Steps {
		if step.OK {
			t.Errorf("%s worked: %s", attempts[i], step.Result)
		}
	}
	holds(t, s, "[window.ran ?? false, document.body.innerText]", []any{false, "Hello"})
}

// hostModel stands for the client that a host has already.
type hostModel struct{}

func (hostModel) Complete(_ context.Context, request actions.ModelRequest) (actions.ModelReply, error) {
	_ = request // Send its System and Messages to the model.
	return actions.ModelReply{Text: `{"title":"Example"}`}, nil
}

func ExampleModelClient() {
	config := actions.ConfigFromEnv()
	config.ModelClient = hostModel{}
	s := actions.New(config)
	defer s.Close()
	result, err := s.Extract(context.Background(), actions.ExtractInput{
		Visit:  actions.Visit{URL: "localhost:5173"},
		Schema: json.RawMessage(`{"type":"object","properties":{"title":{"type":"string"}}}`),
	})
	fmt.Println(result, err)
}
