package page

import (
	"context"
	"fmt"

	"github.com/vera-browser/vera-browser/cdpclient"
	"github.com/vera-browser/vera-browser/internal/fault"
)

// DialogPolicy is how dialogs are answered. The zero value dismisses them.
type DialogPolicy string

// The policies.
const (
	DismissDialogs DialogPolicy = "dismiss"
	AcceptDialogs  DialogPolicy = "accept"
	ManualDialogs  DialogPolicy = "manual"
)

const (
	keptDialogs    = 20
	maxDialogRunes = 500
)

// Dialog is an alert, confirm, prompt or beforeunload question.
type Dialog struct {
	Type    string `json:"type"`
	Message string `json:"message"`
	// Answer is accepted, dismissed or open.
	Answer string `json:"answer"`
	// Default is the text that a prompt offers.
	Default string `json:"default,omitempty"`
}

// String is the line that tells a user about the dialog.
func (d Dialog) String() string {
	line := fmt.Sprintf("dialog: %s %.*q", d.Type, maxDialogRunes, d.Message)
	switch {
	case d.Answer == "open":
		return line + " is open; answer with `dialog accept [TEXT]` or `dialog dismiss`"
	case d.Answer == "dismissed" && d.Type != "alert":
		return line + " was dismissed; repeat with --dialog accept to accept it"
	}
	return line + " was " + d.Answer
}

type dialogs struct {
	policy   DialogPolicy
	unheard  []Dialog // the latest that no command has reported
	open     *Dialog
	openIn   *cdpclient.Session
	refusals int // beforeunload questions that were answered "stay"
	// interrupt ends the running command's context when a dialog stays open.
	interrupt context.CancelCauseFunc
}

func (t *Tab) followDialogs(target *Target) {
	cdpclient.On(target.Session, "Page.javascriptDialogOpening", func(e *struct{ Type, Message, DefaultPrompt string }) {
		dialog := Dialog{Type: e.Type, Message: e.Message, Default: e.DefaultPrompt}
		t.context.update(func() {
			d := &t.dialogs
			switch {
			case d.policy == ManualDialogs && t.kind == Listed:
				dialog.Answer, d.open, d.openIn = "open", &dialog, target.Session
				if d.interrupt != nil {
					d.interrupt(dialog.inTheWay())
				}
			case d.policy == AcceptDialogs:
				dialog.Answer = "accepted"
			default:
				dialog.Answer = "dismissed"
			}
			d.unheard = append(d.unheard[max(0, len(d.unheard)-keptDialogs+1):], dialog)
		})
		if dialog.Answer != "open" {
			answer(context.Background(), target.Session, dialog.Answer == "accepted", dialog.Default)
		}
		if dialog.Type == "beforeunload" && dialog.Answer == "dismissed" {
			t.context.update(func() { t.dialogs.refusals++; t.main.requested = false })
		}
	})
	target.Session.OnRaw("Page.javascriptDialogClosed", t.changing(func() { t.dialogs.open = nil }))
}

func answer(ctx context.Context, session *cdpclient.Session, accept bool, text string) *cdpclient.Call {
	return session.Go(ctx, "Page.handleJavaScriptDialog", cdpclient.Params{"accept": accept, "promptText": text})
}

func (d Dialog) inTheWay() error {
	return fault.New(fault.DialogOpen, "the page waits for an answer to its %s %.*q", d.Type, maxDialogRunes, d.Message).
		WithHint("answer with `dialog accept [TEXT]` or `dialog dismiss`")
}

// GuardDialogs sets the policy for one command, unless it is empty. The returned context ends,
// with a DialogOpen fault as its cause, when a dialog opens and is left for the user to answer.
func (t *Tab) GuardDialogs(ctx context.Context, policy DialogPolicy) (_ context.Context, done func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	t.context.update(func() {
		t.dialogs.interrupt = cancel
		if policy != "" {
			t.dialogs.policy = policy
		}
	})
	return ctx, func() {
		t.context.update(func() { t.dialogs.interrupt, t.dialogs.policy = nil, t.context.options.Dialogs })
		cancel(nil)
	}
}

// OpenDialog returns the dialog that waits for an answer, or nil.
func (t *Tab) OpenDialog() *Dialog { return read(t.context, func() *Dialog { return t.dialogs.open }) }

// DialogErr is a DialogOpen fault while a dialog waits for an answer, since the page then answers nothing.
func (t *Tab) DialogErr() error {
	if open := t.OpenDialog(); open != nil {
		return open.inTheWay()
	}
	return nil
}

// TakeDialogs returns the dialogs that have opened since it was last called.
func (t *Tab) TakeDialogs() (taken []Dialog) {
	t.context.update(func() { taken, t.dialogs.unheard = t.dialogs.unheard, nil })
	return taken
}

// AnswerDialog answers the open dialog and returns it. A nil text leaves a prompt's own.
func (t *Tab) AnswerDialog(ctx context.Context, accept bool, text *string) (Dialog, error) {
	state := read(t.context, func() dialogs { return t.dialogs })
	if state.open == nil {
		return Dialog{}, fault.New(fault.NotFound, "no dialog is open").
			WithHint("dialogs are answered at once unless the command that raises them has --dialog manual")
	}
	dialog := *state.open
	if dialog.Answer = "dismissed"; accept {
		dialog.Answer = "accepted"
	}
	if text == nil {
		text = &dialog.Default
	}
	err := answer(ctx, state.openIn, accept, *text).Wait(ctx, nil)
	t.context.update(func() {
		if err == nil && t.dialogs.open == state.open {
			t.dialogs.open = nil
		}
	})
	return dialog, err
}
