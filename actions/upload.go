package actions

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/interact"
	"github.com/vera-browser/vera-browser/internal/locate"
	"github.com/vera-browser/vera-browser/internal/target"
	"github.com/vera-browser/vera-browser/internal/transfer"
)

// chooserPatience is how long a click still lets a page open the chooser (transient activation).
const chooserPatience = 5 * time.Second

// UploadInput is the input of Upload.
type UploadInput struct {
	Target string   `json:"target,omitempty" arg:"TARGET" help:"the file input, or what opens the chooser; by default the chooser that is open"`
	Files  []string `json:"files" arg:"FILE" path:"in" help:"files on this machine, at most 256 MB in all"`
	Acting
	Common
}

// Upload gives files of the caller's disk to a file input.
func (s *Session) Upload(ctx context.Context, in UploadInput) (ActionResult, error) {
	return uploadOp().call(ctx, s, in)
}

func uploadOp() declaration[UploadInput, ActionResult] {
	return declaration[UploadInput, ActionResult]{
		Spec: Spec{
			Name: "upload", Group: "Act", Timeout: transferTimeout, Summary: "Give files of this machine to a file input",
			Examples: []string{"upload '#avatar' me.png", "upload 'text=Attach files' a.pdf b.pdf"},
		},
		words: func(in *UploadInput, words []string) ([]string, error) {
			if len(words) == 1 && len(in.Files) == 0 {
				in.Files, words = words, nil
			}
			return words, nil
		},
		handle: upload,
	}
}

func upload(ctx context.Context, c *call, in *UploadInput) (ActionResult, error) {
	if len(in.Files) == 0 {
		return ActionResult{}, fault.New(fault.Usage, "no file is named").WithHint("as in `upload '#avatar' me.png`")
	}
	plan, err := target.ParseOptional(in.Target)
	if err != nil {
		return ActionResult{}, err
	}
	files, err := transfer.CheckFiles(in.Files)
	if err != nil {
		return ActionResult{}, err
	}
	return c.act(ctx, in.Acting, func(ctx context.Context, a *interact.Actor) error {
		input, err := c.fileInput(ctx, a, plan)
		if err != nil {
			return err
		}
		defer input.Frame.Release(input.Element)
		a.Witness.Include(ctx, input.Frame)
		return transfer.Upload(ctx, input, files, func() {
			a.Did = "uploaded " + describeFiles(files)
			a.Changed()
		})
	})
}

func describeFiles(files []transfer.File) string {
	const mostNamed = 10
	var names []string
	for _, file := range files[:min(len(files), mostNamed)] {
		names = append(names, fmt.Sprintf("%s (%d bytes)", locate.Printable(file.Name), file.Bytes))
	}
	if len(files) > mostNamed {
		names = append(names, fmt.Sprintf("and %d more", len(files)-mostNamed))
	}
	return strings.Join(names, ", ")
}

// fileInput finds the input that a target is or, by clicking it, the one whose chooser it opens.
func (c *call) fileInput(ctx context.Context, a *interact.Actor, plan target.Plan) (input transfer.Input, err error) {
	if plan.IsZero() {
		return transfer.ChooserInput(ctx, a.Tab)
	}
	finding, cancel := c.boundStep(ctx, actTimeout)
	defer cancel()
	if a.Element, err = locate.One(finding, a.Tab, plan); err != nil {
		return input, err
	}
	if input, err = transfer.InputOf(ctx, a.Element); err != nil || input.Element != "" {
		return input, err
	}
	mark := transfer.Mark(a.Tab)
	if err := a.Click(finding, plan, interact.Click{}); err != nil {
		return input, err
	}
	waiting, cancel := context.WithTimeout(ctx, chooserPatience)
	defer cancel()
	if transfer.AwaitChooser(waiting, a.Tab, mark) != nil {
		return input, cmp.Or(a.Tab.Err(), error(fault.New(fault.NoEffect, "%s was clicked, but it opened no file chooser", a.Element).
			WithHint("name the input itself, which may be hidden: `upload 'input[type=file]' FILE`")))
	}
	return transfer.ChooserInput(ctx, a.Tab)
}
