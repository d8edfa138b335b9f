package actions

import (
	"context"
	"strconv"
	"strings"

	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/input"
	"github.com/vera-browser/vera-browser/internal/interact"
	"github.com/vera-browser/vera-browser/internal/target"
)

// ScrollInput is the input of Scroll.
type ScrollInput struct {
	Target string `json:"target,omitempty" arg:"TARGET" help:"the element to bring into view or, with by or to, the pane to scroll"`
	By     *Point `json:"by,omitempty" help:"X,Y pixels to the right and down"`
	To     string `json:"to,omitempty" enum:"top,bottom,left,right" help:"the edge to scroll to"`
	Acting
	Common
}

// Scroll brings an element into view, or scrolls a pane or the page. Where the page itself does not scroll, its main pane does.
func (s *Session) Scroll(ctx context.Context, in ScrollInput) (ActionResult, error) {
	return scrollOp().call(ctx, s, in)
}

func scrollOp() declaration[ScrollInput, ActionResult] {
	return declaration[ScrollInput, ActionResult]{
		Spec:  actSpec("scroll", "Bring an element into view, or scroll a pane or the page", "scroll e40", "scroll --by 0,600", "scroll '#list' --to bottom"),
		words: scrollWords,
		handle: func(ctx context.Context, c *call, in *ScrollInput) (ActionResult, error) {
			plan, err := target.ParseOptional(in.Target)
			if err != nil {
				return ActionResult{}, err
			}
			if in.By != nil && in.To != "" || in.By == nil && in.To == "" && plan.IsZero() {
				return ActionResult{}, fault.New(fault.Usage, "it needs a target, or one of --by and --to").WithHint("vera-browser scroll --by 0,600")
			}
			var place ScrollPosition
			result, err := c.act(ctx, in.Acting, func(ctx context.Context, a *interact.Actor) (err error) {
				place, err = a.Scroll(ctx, plan, interact.Scroll{By: (*input.Point)(in.By), To: in.To})
				return err
			})
			result.Scroll = &place
			return result, err
		},
	}
}

// scrollWords reads `scroll down`, `scroll up 300`, `scroll 500` and `scroll bottom`.
func scrollWords(in *ScrollInput, words []string) ([]string, error) {
	if len(words) == 0 || in.By != nil || in.To != "" {
		return words, nil
	}
	distance := 600.0
	if number, err := strconv.Atoi(words[len(words)-1]); err == nil {
		distance, words = float64(number), words[:len(words)-1]
		in.By = &Point{Y: distance}
	}
	if len(words) == 0 {
		return nil, nil
	}
	first := strings.ToLower(words[0])
	if by, known := map[string]Point{"down": {0, distance}, "up": {0, -distance}, "right": {distance, 0}, "left": {-distance, 0}}[first]; known {
		in.By = &by
		return words[1:], nil
	}
	if first == "top" || first == "bottom" {
		in.To = first
		return words[1:], nil
	}
	return words, nil
}
