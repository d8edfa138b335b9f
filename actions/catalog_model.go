package actions

import "github.com/vera-browser/vera-browser/internal/model"

type (
	// ModelClient is what a host implements to bring its own model, as Config.ModelClient. Its one method is
	//
	//	Complete(context.Context, ModelRequest) (ModelReply, error)
	ModelClient = model.Client
	// ModelRequest has a System prompt, Messages, and JSON, which asks for one JSON object as the answer.
	ModelRequest = model.Request
	// ModelMessage has a Role ("user" or "assistant"), Text and Images.
	ModelMessage = model.Message
	// ModelImage has a MIME type and Data.
	ModelImage = model.Image
	// ModelReply has the answer's Text, its Usage, and Cut, for an answer that ended at the length limit.
	ModelReply = model.Reply
	// ModelUsage counts Requests, InputTokens, CachedTokens and OutputTokens. Its Cost is nil without prices.
	ModelUsage = model.Usage
)

func modelOperations() []*Operation {
	return []*Operation{}
}
