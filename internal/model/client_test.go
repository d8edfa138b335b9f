package model

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/png"
	"math"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/vera-browser/vera-browser/internal/fault"
	provider "github.com/vera-browser/vera-browser/internal/model/modeltest"
)

func meterFor(t *testing.T, server *provider.Server, env ...string) *Meter {
	t.Helper()
	endpoint, err := FromEnv(func(name string) string { return server.Env(env...)[name] })
	if err != nil {
		t.Fatal(err)
	}
	return &Meter{Client: endpoint}
}

func picture(side int) Image {
	var data bytes.Buffer
	_ = png.Encode(&data, image.NewGray(image.Rect(0, 0, side, side)))
	return Image{MIME: "image/png", Data: data.Bytes()}
}

func failsWith(t *testing.T, err error, code fault.Code, words ...string) {
	t.Helper()
	if !fault.Is(err, code) {
		t.Fatalf("got %v, want a failure with code %s", err, code)
	}
	failure := fault.From(err)
	for _, word := range words {
		if !strings.Contains(failure.Message+"\n"+failure.Hint, word) {
			t.Errorf("%q is missing from: %s\nhint: %s", word, failure.Message, failure.Hint)
		}
	}
}

func TestLookSendsPicturesInline(t *testing.T) {
	server := provider.OpenAI(t, provider.Say(" A login form. "))
	meter := meterFor(t, server)
	answer, cut, err := meter.Look(t.Context(), "What is it?", []Image{picture(3), picture(4)})
	if answer != "A login form." || cut || err != nil {
		t.Fatalf("got %q, %v, %v", answer, cut, err)
	}
	if chat := server.Chats()[0]; chat.Texts[0] != "What is it?" || len(chat.Pictures) != 2 || !bytes.Equal(chat.Pictures[1], picture(4).Data) {
		t.Errorf("the provider got %+v", chat)
	}
	if want := (Usage{Requests: 1, InputTokens: 1000, CachedTokens: 200, OutputTokens: 50}); meter.Usage != want {
		t.Errorf("usage is %+v; without prices it has no cost", meter.Usage)
	}
}

func TestFilesAreUploadedOnceAndAgainWhenGone(t *testing.T) {
	server := provider.DeepSeek(t, provider.Say("a"), provider.Say("b"), provider.Say("c"))
	for i, wantUploads := range []int{2, 2, 4} {
		if i == 2 {
			server.DeleteFiles()
		}
		meter := meterFor(t, server)
		if _, _, err := meter.Look(t.Context(), "", []Image{picture(5), picture(6)}); err != nil {
			t.Fatal(err)
		}
		if server.Uploads() != wantUploads || !bytes.Equal(server.Chats()[i].Pictures[0], picture(5).Data) || meter.Usage.CachedTokens != 200 {
			t.Errorf("after look %d there are %d uploads, want %d; usage %+v", i, server.Uploads(), wantUploads, meter.Usage)
		}
	}
}

func TestRetriesCountInUsageAndCost(t *testing.T) {
	server := provider.DeepSeek(t,
		provider.Fail(429, "slow down", "Retry-After", "0"), provider.Fail(503, "busy", "Retry-After", "Mon, 02 Jan 2006 15:04:05 GMT"),
		provider.Finish("insufficient_system_resource", nil), provider.Say("fine"))
	meter := meterFor(t, server, pricesVariable, "1, 10, 0.5")
	if answer, _, err := meter.Look(t.Context(), "", nil); answer != "fine" {
		t.Fatalf("got %q, %v", answer, err)
	}
	const wantCost = 2 * (800*1 + 200*0.5 + 50*10) / 1e6
	if u := meter.Usage; u.Requests != 4 || u.InputTokens != 2000 || math.Abs(*u.Cost-wantCost) > 1e-12 {
		t.Errorf("usage is %v", u)
	}
}

func TestAnAnswerThatWasBrokenOffIsNotUsed(t *testing.T) {
	server := provider.DeepSeek(t, provider.Finish("aborted", map[string]any{"content": "The total is 1"}), provider.Say("The total is 120"))
	if answer, _, err := meterFor(t, server).Look(t.Context(), "", nil); answer != "The total is 120" {
		t.Errorf("got %q, %v", answer, err)
	}
}

func TestBlankLinesBeforeTheAnswerOnlyKeepTheConnection(t *testing.T) {
	server := provider.DeepSeek(t, func(w http.ResponseWriter, chat provider.Chat) {
		_, _ = w.Write([]byte("\n\n\n"))
		provider.Say("fine")(w, chat)
	})
	if answer, _, err := meterFor(t, server).Look(t.Context(), "", nil); answer != "fine" {
		t.Errorf("got %q, %v", answer, err)
	}
}

func TestRetryWaitsAsLongAsItIsTold(t *testing.T) {
	var times []time.Time
	noting := func(answer provider.Answer) provider.Answer {
		return func(w http.ResponseWriter, chat provider.Chat) { times = append(times, time.Now()); answer(w, chat) }
	}
	server := provider.OpenAI(t, noting(provider.Fail(429, "slow down", "Retry-After", "1")), noting(provider.Say("fine")))
	if _, _, err := meterFor(t, server).Look(t.Context(), "", nil); err != nil || len(server.Chats()) != 2 {
		t.Fatal(err)
	}
	if waited := times[1].Sub(times[0]); waited < time.Second {
		t.Errorf("it came back after %s", waited)
	}
}

func TestFailuresOfTheProvider(t *testing.T) {
	busy := provider.Fail(500, "broken", "Retry-After", "0")
	for want, script := range map[string][]provider.Answer{
		"after 4 attempts":       {busy, busy, busy, busy},
		"try again in 1h0m0s":    {provider.Fail(429, "slow down", "Retry-After", "3600")},
		"account's balance":      {provider.Raw(429, `{"error":{"message":"quota","code":"insufficient_quota"}}`)},
		"HTTP 402: Insufficient": {provider.Fail(402, "Insufficient Balance")},
		"HTTP 400: no images":    {provider.Fail(400, "no images")},
		"HTTP 307":               {provider.Raw(307, "", "Location", "/elsewhere")},
		"refused: I cannot help": {provider.Finish("stop", map[string]any{"refusal": "I cannot help"})},
		"content filter":         {provider.Finish("content_filter", nil)},
		"not JSON: <html>":       {provider.Raw(200, "<html>Sign in")},
		"chat completion: oops":  {provider.Raw(200, `{"error":{"message":"oops"}}`)},
		"answer is empty":        {provider.Say(" ")},
	} {
		t.Run(want, func(t *testing.T) {
			_, _, err := meterFor(t, provider.OpenAI(t, script...)).Look(t.Context(), "", nil)
			failsWith(t, err, fault.ModelFailed, want)
		})
	}
}

func TestAWrongKeyIsNotEchoed(t *testing.T) {
	_, _, err := meterFor(t, provider.OpenAI(t), keyVariable, "sk-wrong").Look(t.Context(), "", nil)
	failsWith(t, err, fault.ModelFailed, "HTTP 401", keyVariable)
	if strings.Contains(err.Error(), "sk-wrong") {
		t.Errorf("the key is in: %v", err)
	}
}

func TestSettings(t *testing.T) {
	read := func(pairs ...string) (*Endpoint, error) {
		env := map[string]string{nameVariable: "m", urlVariable: "https://models.test/v1"}
		for i := 0; i < len(pairs); i += 2 {
			env[pairs[i]] = pairs[i+1]
		}
		return FromEnv(func(name string) string { return env[name] })
	}
	for _, bad := range [][]string{
		{nameVariable, ""}, {urlVariable, ""}, {urlVariable, "models.test"}, {filesVariable, "maybe"},
		{pricesVariable, "1"}, {pricesVariable, "1,-2"}, {pricesVariable, "NaN,1"},
	} {
		_, err := read(bad...)
		failsWith(t, err, fault.ModelUnavailable, bad[0])
	}
	if e, _ := read(urlVariable, " https://models.test/v1/chat/completions/ \r"); e.base.String() != "https://models.test/v1" || e.files {
		t.Errorf("got %s, files %v", e.base, e.files)
	}
	if e, _ := read(urlVariable, "https://api.deepseek.com/"); !e.files {
		t.Error("DeepSeek has a Files API")
	}
}

type clientFunc func(context.Context, Request) (Reply, error)

func (f clientFunc) Complete(ctx context.Context, request Request) (Reply, error) {
	return f(ctx, request)
}

func TestAHostsErrorIsAFailureOfTheModel(t *testing.T) {
	cause := errors.New("offline")
	meter := Meter{Client: clientFunc(func(context.Context, Request) (Reply, error) { return Reply{}, cause })}
	_, _, err := meter.Look(t.Context(), "", nil)
	if failsWith(t, err, fault.ModelFailed, "offline"); !errors.Is(err, cause) {
		t.Error("the cause is lost")
	}
}
