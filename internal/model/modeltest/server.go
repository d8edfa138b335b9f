// Package modeltest is a model provider on loopback. It answers from a script, and fails the test for a
// request that OpenAI's or DeepSeek's documentation does not allow.
package modeltest

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
)

// The account that a Server knows.
const (
	Model = "test-model"
	Key   = "sk-test-5ecret"
)

// The tokens that each completion reports.
const (
	InputTokens  = 1000
	CachedTokens = 200
	OutputTokens = 50
)

// Chat is a request that passed the checks.
type Chat struct {
	System string
	// Texts are those of the later messages.
	Texts    []string
	Pictures [][]byte
	JSON     bool
}

// Answer is one turn of the script.
type Answer func(http.ResponseWriter, Chat)

// Server is the provider.
type Server struct {
	t testing.TB
	// deepSeek servers have a Files API, and their own names for cached tokens.
	deepSeek bool
	url      string

	mu      sync.Mutex // guards the rest
	script  []Answer
	chats   []Chat
	files   map[string][]byte
	uploads int
}

// OpenAI starts a server that gives those answers, and fails the test if any is left over.
func OpenAI(t testing.TB, script ...Answer) *Server { return start(t, false, "/v1", script) }

// DeepSeek is OpenAI with the Files API.
func DeepSeek(t testing.TB, script ...Answer) *Server { return start(t, true, "", script) }

func start(t testing.TB, deepSeek bool, base string, script []Answer) *Server {
	s := &Server{t: t, deepSeek: deepSeek, script: script, files: map[string][]byte{}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		var err error
		switch {
		case r.Header.Get("Authorization") != "Bearer "+Key:
			Fail(http.StatusUnauthorized, "Incorrect API key provided: "+r.Header.Get("Authorization"))(w, Chat{})
		case r.Method == http.MethodPost && r.URL.Path == base+"/chat/completions":
			err = s.complete(w, r)
		case r.Method == http.MethodPost && r.URL.Path == "/files" && deepSeek:
			err = s.upload(w, r)
		default:
			err = fmt.Errorf("there is no %s %s", r.Method, r.URL.Path)
		}
		if err != nil {
			t.Errorf("the provider refuses a request: %v", err)
			Fail(http.StatusBadRequest, err.Error())(w, Chat{})
		}
	}))
	s.url = server.URL + base
	t.Cleanup(func() {
		server.Close()
		if len(s.script) > 0 {
			t.Errorf("%d of the model's answers were never asked for", len(s.script))
		}
	})
	return s
}

// Env returns the variables that name the server, with more on top.
func (s *Server) Env(more ...string) map[string]string {
	env := map[string]string{
		"VERA_BROWSER_MODEL": Model, "VERA_BROWSER_MODEL_URL": s.url, "VERA_BROWSER_MODEL_KEY": Key, "VERA_BROWSER_MODEL_FILES": fmt.Sprint(s.deepSeek),
	}
	for i := 0; i < len(more); i += 2 {
		env[more[i]] = more[i+1]
	}
	return env
}

// Chats returns the requests so far.
func (s *Server) Chats() []Chat {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.chats
}

// Uploads counts the files so far.
func (s *Server) Uploads() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.uploads
}

// DeleteFiles forgets the files before their time.
func (s *Server) DeleteFiles() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for id := range s.files {
		s.files[id] = nil
	}
}

// Say answers with a text.
func Say(text string) Answer { return Finish("stop", map[string]any{"content": text}) }

// SayFor answers with a text that depends on the request.
func SayFor(text func(Chat) string) Answer {
	return func(w http.ResponseWriter, chat Chat) { Say(text(chat))(w, chat) }
}

// Finish answers with a finish reason and the fields of a message.
func Finish(reason string, fields map[string]any) Answer {
	return func(w http.ResponseWriter, _ Chat) {
		message := map[string]any{"role": "assistant", "content": nil, "refusal": nil}
		maps.Copy(message, fields)
		usage := map[string]any{"prompt_tokens": InputTokens, "completion_tokens": OutputTokens, "total_tokens": InputTokens + OutputTokens}
		if w.Header().Get("Server") == "deepseek" {
			usage["prompt_cache_hit_tokens"] = CachedTokens
		} else {
			usage["prompt_tokens_details"] = map[string]any{"cached_tokens": CachedTokens}
		}
		_, _ = w.Write([]byte("\n\n")) // DeepSeek keeps a waiting request alive with empty lines.
		_ = json.NewEncoder(w).Encode(map[string]any{
			"id": "chatcmpl-1", "object": "chat.completion", "model": Model, "usage": usage,
			"choices": []any{map[string]any{"index": 0, "finish_reason": reason, "message": message}},
		})
	}
}

// Fail answers with an error, and with pairs of a header's name and value.
func Fail(status int, message string, headers ...string) Answer {
	body, _ := json.Marshal(map[string]any{"error": map[string]any{"message": message, "type": "error"}})
	return Raw(status, string(body), headers...)
}

// Raw answers with any body.
func Raw(status int, body string, headers ...string) Answer {
	return func(w http.ResponseWriter, _ Chat) {
		for i := 0; i < len(headers); i += 2 {
			w.Header().Set(headers[i], headers[i+1])
		}
		w.WriteHeader(status)
		_, _ = w.Write([]byte(body))
	}
}
