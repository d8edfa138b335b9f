package actions

import (
	"context"
	"fmt"

	"github.com/vera-browser/vera-browser/internal/interact"
	"github.com/vera-browser/vera-browser/internal/page"
)

// AcceptDialogInput is the input of AcceptDialog.
type AcceptDialogInput struct {
	Text *string `json:"text,omitempty" arg:"TEXT" help:"the answer to a prompt; by default the text that it offers"`
	Acting
	Common
}

// DismissDialogInput is the input of DismissDialog.
type DismissDialogInput struct {
	Acting
	Common
}

// AcceptDialog accepts the dialog that a command with Dialog "manual" has left open.
func (s *Session) AcceptDialog(ctx context.Context, in AcceptDialogInput) (ActionResult, error) {
	return acceptDialogOp().call(ctx, s, in)
}

// DismissDialog dismisses the dialog that a command with Dialog "manual" has left open.
func (s *Session) DismissDialog(ctx context.Context, in DismissDialogInput) (ActionResult, error) {
	return dismissDialogOp().call(ctx, s, in)
}

func acceptDialogOp() declaration[AcceptDialogInput, ActionResult] {
	return declaration[AcceptDialogInput, ActionResult]{
		Spec: actSpec("dialog accept", "Accept the dialog that --dialog manual has left open", "dialog accept", "dialog accept Ada"),
		handle: func(ctx context.Context, c *call, in *AcceptDialogInput) (ActionResult, error) {
			return c.answerDialog(ctx, in.Acting, true, in.Text)
		},
	}
}

func dismissDialogOp() declaration[DismissDialogInput, ActionResult] {
	return declaration[DismissDialogInput, ActionResult]{
		Spec: actSpec("dialog dismiss", "Dismiss the dialog that --dialog manual has left open", "dialog dismiss"),
		handle: func(ctx context.Context, c *call, in *DismissDialogInput) (ActionResult, error) {
			return c.answerDialog(ctx, in.Acting, false, nil)
		},
	}
}

func (c *call) answerDialog(ctx context.Context, acting Acting, accept bool, text *string) (result ActionResult, err error) {
	tab, err := c.pickTab(ctx)
	if err != nil {
		return result, err
	}
	if c.Dialog == "" {
		c.Dialog = string(page.ManualDialogs) // Whoever answers one question by hand wants to see the next.
	}
	err = c.hold(ctx, tab, func(ctx context.Context, tab *page.Tab) (err error) {
		tab.TakeDialogs()
		result, err = c.actOnTab(ctx, tab, acting, func(ctx context.Context, a *interact.Actor) error {
			if tab.OpenDialog() != nil {
				a.Changed()
			}
			answered, err := tab.AnswerDialog(ctx, accept, text)
			a.Did = fmt.Sprintf("%s the %s %.500q", answered.Answer, answered.Type, answered.Message)
			return err
		})
		return err
	})
	return result, err
}
