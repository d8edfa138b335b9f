package actions

import (
	"cmp"
	"context"
	"os"

	"github.com/vera-browser/vera-browser/internal/model"
)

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
	return []*Operation{lookOp().operation(), extractOp().operation(), taskOp().operation()}
}

// withModel does work with the session's model, and returns what that consumed, also where it failed.
// It fails before the browser is touched where no model is configured.
func (c *call) withModel(work func(*model.Meter) error) (ModelUsage, error) {
	meter := model.Meter{Client: c.s.config().ModelClient}
	if meter.Client == nil {
		endpoint, err := model.FromEnv(c.caller.getenv)
		if err != nil {
			return ModelUsage{}, err
		}
		meter.Client = endpoint
	}
	err := work(&meter)
	if c.keepResult = meter.Usage.Requests > 0; c.keepResult {
		c.note("%s", meter.Usage)
	}
	return meter.Usage, err
}

// forStep is what an operation passes on to those that it runs. Each has its own timeout within the whole.
func (c *call) forStep() Common {
	step := c.Common
	step.Timeout = 0
	return step
}

// picturesForModel takes a screenshot in tiles. Their files stay only where in names Out.
func (c *call) picturesForModel(ctx context.Context, in ScreenshotInput) (pictures []ModelImage, images []Image, err error) {
	in.Tiles, in.Scale = true, "css"
	shot, err := screenshotOp().callAs(ctx, c.s, c.caller, in)
	c.noteAll(shot.Notes)
	for i, image := range shot.Images {
		data, unread := os.ReadFile(image.Path)
		pictures, err = append(pictures, ModelImage{MIME: "image/" + image.Format, Data: data}), cmp.Or(err, unread)
		if in.Out == "" {
			_, shot.Images[i].Path = os.Remove(image.Path), ""
		}
	}
	return pictures, shot.Images, err
}
