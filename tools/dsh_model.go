package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"path/filepath"
	"slices"

	"github.com/vera-browser/vera-browser/actions"
	"github.com/vera-browser/vera-browser/internal/fault"
)

type dshScreenshotArgs struct {
	Instruction string `json:"instruction,omitempty" help:"what to ask the vision model about the page"`
	SavePath    string `json:"savePath,omitempty" help:"a folder for the tiles, or a file name that gets their numbers"`
}

type dshExtractArgs struct {
	Schema      json.RawMessage `json:"schema" help:"the JSON Schema that the data must fit"`
	Instruction string          `json:"instruction,omitempty" help:"what to take, where the schema does not say"`
}

type dshTaskArgs struct {
	Instruction string `json:"instruction" help:"what to do, in words"`
	MaxSteps    int    `json:"maxSteps,omitempty" help:"the most actions (default 8)"`
}

func dshModelTools() []tool {
	return []tool{
		define("browser_screenshot", "Save the whole page in tiles, and have the vision model describe it where there is one", dshScreenshot),
		define("browser_extract", "Have a model turn the page into data that fits a JSON Schema", func(ctx context.Context, c *call, args dshExtractArgs) error {
			result, err := do[actions.ExtractResult](ctx, c, "extract", &actions.ExtractInput{Schema: args.Schema, Instruction: args.Instruction})
			c.count(result.Usage)
			c.value = object{"data": result.Data}
			return err
		}).reading(),
		define("browser_task", "Have a model carry out an instruction, step by step", func(ctx context.Context, c *call, args dshTaskArgs) error {
			result, err := do[actions.TaskResult](ctx, c, "task", &actions.TaskInput{Instruction: args.Instruction, MaxSteps: args.MaxSteps})
			if c.count(result.Usage); err != nil && len(result.Steps) > 0 {
				c.note("its steps: " + result.String())
			}
			c.value = object{"answer": result.Answer, "steps": len(result.Steps), "durationS": result.Seconds, "cost": result.Usage.Cost}
			return err
		}),
	}
}

// count moves a model's usage from the notes into the envelope.
func (c *call) count(usage actions.ModelUsage) {
	if usage.Requests > 0 {
		c.usage, c.notes = &usage, slices.DeleteFunc(c.notes, func(note string) bool { return note == usage.String() })
	}
}

func dshScreenshot(ctx context.Context, c *call, args dshScreenshotArgs) error {
	if err := c.refuseOthers(); err != nil {
		return err
	}
	out := cmp.Or(args.SavePath, c.caller.OutputDir()+string(filepath.Separator))
	seen, err := ask[actions.LookResult](ctx, c, "look", &actions.LookInput{Instruction: args.Instruction, Out: out})
	c.count(seen.Usage)
	visionUsed := err == nil
	switch {
	case fault.Is(err, fault.ModelUnavailable):
		c.note(err.Error())
		var shot actions.ScreenshotResult
		shot, err = ask[actions.ScreenshotResult](ctx, c, "screenshot", &actions.ScreenshotInput{Tiles: true, Scale: "css", Out: out})
		seen.Images = shot.Images
	case fault.Is(err, fault.ModelFailed):
		return fault.New(fault.ModelUnavailable, "%s", err.Error()).WithHint("%s", fault.From(err).Hint)
	}
	if err != nil {
		return err
	}
	tiling := seen.Images[0].Tiling
	c.value = object{
		"visualInsight": seen.Answer, "visionUsed": visionUsed, "savedPaths": actions.ScreenshotResult{Images: seen.Images}.Pictures(),
		"tilesTotal": tiling.Total, "tilesCaptured": tiling.Captured, "tilesTruncated": tiling.Truncated, "oversizeTiles": tiling.Oversize,
		"pageHeight": tiling.PageHeight, "capturedHeight": tiling.CapturedHeight,
	}
	return nil
}
