package model

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"net/http"

	"github.com/tidwall/gjson"

	"github.com/vera-browser/vera-browser/internal/fault"
)

type object = map[string]any

// Complete implements Client with POST {base}/chat/completions.
func (e *Endpoint) Complete(ctx context.Context, request Request) (reply Reply, err error) {
	answer, err := e.chat(ctx, request, &reply.Usage)
	// A file may be deleted before it expires, and the request that names it is then invalid.
	if failure, ok := errors.AsType[*statusError](err); ok && failure.status == http.StatusBadRequest && e.forgetUploads(request) {
		answer, err = e.chat(ctx, request, &reply.Usage)
	}
	reply.Usage.Cost = e.prices.cost(reply.Usage)
	if err != nil {
		return reply, err
	}
	message, finish := answer.Get("choices.0.message"), answer.Get("choices.0.finish_reason").Str
	switch refusal := message.Get("refusal").Str; {
	case !message.IsObject():
		return reply, fault.New(fault.ModelFailed, "%s did not answer with a chat completion: %s", e.base.Host, e.complaint(answer.Raw)).
			WithHint("check that %s is an OpenAI-compatible API", urlVariable)
	case refusal != "" || finish == "content_filter":
		return reply, fault.New(fault.ModelFailed, "the model refused: %.500s", cmp.Or(refusal, "its content filter stopped the answer"))
	}
	reply.Text, reply.Cut = message.Get("content").Str, finish == "length"
	return reply, nil
}

// chat sends no sampling or length settings: providers differ on their names and on which models take them.
func (e *Endpoint) chat(ctx context.Context, request Request, usage *Usage) (answer gjson.Result, err error) {
	messages := []object{{"role": "system", "content": request.System}}
	for _, message := range request.Messages {
		content, err := e.content(ctx, message)
		if err != nil {
			return answer, err
		}
		messages = append(messages, object{"role": message.Role, "content": content})
	}
	fields := object{"model": e.Model, "messages": messages}
	if request.JSON {
		fields["response_format"] = object{"type": "json_object"}
	}
	body, err := json.Marshal(fields)
	if err != nil {
		return answer, err
	}
	err = retry(ctx, func() (err error) {
		answer, err = e.post(ctx, "chat/completions", "application/json", body)
		usage.add(usageOf(answer.Get("usage")))
		// DeepSeek sends an answer that it broke off as a success.
		if finish := answer.Get("choices.0.finish_reason").Str; finish == "insufficient_system_resource" || finish == "aborted" {
			cause := fault.New(fault.ModelFailed, "%s broke off its answer: %s", e.base.Host, finish).WithHint("try again later")
			return &statusError{status: http.StatusServiceUnavailable, wait: unstated, cause: cause}
		}
		return err
	})
	return answer, err
}

func usageOf(reported gjson.Result) Usage {
	count := func(path string) int { return int(reported.Get(path).Int()) }
	return Usage{
		Requests: 1, InputTokens: count("prompt_tokens"), OutputTokens: count("completion_tokens"),
		CachedTokens: max(count("prompt_tokens_details.cached_tokens"), count("prompt_cache_hit_tokens")),
	}
}

// content is a plain string where it can be, as models without vision need.
func (e *Endpoint) content(ctx context.Context, message Message) (any, error) {
	if len(message.Images) == 0 {
		return message.Text, nil
	}
	parts := []object{{"type": "text", "text": message.Text}}
	if e.files {
		ids, err := e.uploadAll(ctx, message.Images)
		for _, id := range ids {
			parts = append(parts, object{"type": "file", "file_id": id})
		}
		return parts, err
	}
	for _, image := range message.Images {
		url := "data:" + image.MIME + ";base64," + base64.StdEncoding.EncodeToString(image.Data)
		parts = append(parts, object{"type": "image_url", "image_url": object{"url": url}})
	}
	return parts, nil
}
