package actions

import (
	"context"
	"strings"
	"time"

	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/model"
)

// modelTimeout leaves room for a slow model and its retries.
const modelTimeout = 3 * time.Minute

// LookInput is the input of Look.
type LookInput struct {
	Visit
	Instruction string `json:"instruction,omitempty" arg:"QUESTION" alias:"question" stdin:"dash" help:"what to ask about the page; by default, to describe it"`
	Target      string `json:"target,omitempty" help:"one element instead of the page"`
	NoFullPage  bool   `json:"noFullPage,omitempty" help:"only what is on the screen"`
	Out         string `json:"out,omitempty" path:"out" help:"keep the pictures, in this folder or under this name"`
	Common
}

// LookResult is a model's answer.
type LookResult struct {
	Answer string `json:"answer"`
	// Images are the tiles that the model saw. They have paths where Out was given.
	Images []Image    `json:"images"`
	Usage  ModelUsage `json:"usage"`
	Report
}

func (r LookResult) String() string { return r.Answer }

// Look asks a model about pictures of the page.
func (s *Session) Look(ctx context.Context, in LookInput) (LookResult, error) {
	return lookOp().call(ctx, s, in)
}

func lookOp() declaration[LookInput, LookResult] {
	return declaration[LookInput, LookResult]{
		Spec: Spec{
			Name: "look", Group: "Observe", Timeout: modelTimeout, ReadOnly: true, Summary: "Ask a model about pictures of the page",
			Examples: []string{`look "Is anything cut off?"`, `look localhost:5173 "What does the chart show?" --viewport iphone-se`},
		},
		words: func(in *LookInput, words []string) ([]string, error) {
			return takeInstruction(&in.Instruction, words), nil
		},
		handle: func(ctx context.Context, c *call, in *LookInput) (result LookResult, err error) {
			if len(in.Viewport) > 1 {
				return result, fault.New(fault.Usage, "it takes one --viewport").WithHint("ask once for each")
			}
			result.Usage, err = c.withModel(func(meter *model.Meter) error {
				shot := ScreenshotInput{Visit: in.Visit, Target: in.Target, NoFullPage: in.NoFullPage, Out: in.Out, Common: c.forStep()}
				pictures, images, err := c.picturesForModel(ctx, shot)
				if err != nil {
					return err
				}
				c.progress("asking the model about %d pictures", len(pictures))
				answer, cut, err := meter.Look(ctx, in.Instruction, pictures)
				if result.Answer, result.Images = answer, images; cut {
					c.note("the answer ended at the model's length limit; ask for less")
				}
				return err
			})
			return result, err
		},
	}
}

// takeInstruction lets a lone word be the instruction, unless it looks like an address.
func takeInstruction(field *string, words []string) []string {
	if len(words) != 1 || *field != "" {
		return words
	}
	word := strings.TrimSpace(words[0])
	if !strings.Contains(word, " ") && (word == "localhost" || strings.ContainsAny(strings.TrimRight(word, ".:"), ".:/")) {
		return words
	}
	*field = word
	return nil
}
