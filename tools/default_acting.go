package tools

import (
	"bytes"
	"context"
	"time"

	"github.com/tidwall/gjson"

	"github.com/vera-browser/vera-browser/actions"
	"github.com/vera-browser/vera-browser/internal/fault"
)

// withDelta makes an action say what changed in the snapshot, which spares the model a new one.
func withDelta() actions.Acting { return actions.Acting{Delta: true} }

// element is what an action is on. Element is Playwright's free text for it.
type element struct {
	Target  string `json:"target" alias:"ref" help:"a ref such as e5, or a selector: CSS, text=Save, label=Email"`
	Element string `json:"element,omitempty"`
}

type clickArgs struct {
	element
	DoubleClick bool         `json:"doubleClick,omitempty" alias:"double" help:"click twice"`
	Button      string       `json:"button,omitempty" enum:"left,right,middle" help:"default left"`
	Modifiers   actions.List `json:"modifiers,omitempty" help:"keys to hold: Alt, Control, ControlOrMeta, Meta, Shift"`
}

type typeArgs struct {
	element
	Text   string `json:"text" alias:"value" help:"the new value"`
	Submit bool   `json:"submit,omitempty" help:"press Enter afterwards"`
	Slowly bool   `json:"slowly,omitempty" help:"press a key for each character, and show what changed, such as suggestions"`
}

type selectArgs struct {
	element
	Values actions.List `json:"values" help:"the options' values or labels"`
}

type dragArgs struct {
	StartTarget  string `json:"startTarget" alias:"startRef,from" help:"what to drag: a ref or a selector"`
	EndTarget    string `json:"endTarget" alias:"endRef,to" help:"where to drop it"`
	StartElement string `json:"startElement,omitempty"`
	EndElement   string `json:"endElement,omitempty"`
}

type keyArgs struct {
	Key string `json:"key" help:"such as Enter, ArrowDown or Control+A"`
}

type uploadArgs struct {
	Paths  actions.List `json:"paths" alias:"files" help:"files in the working folder or the client's roots"`
	Target string       `json:"target,omitempty" alias:"ref" help:"the input, or what opens the chooser; by default the open chooser"`
}

type downloadArgs struct {
	Target   string `json:"target,omitempty" alias:"ref" help:"the link or button that starts it"`
	URL      string `json:"url,omitempty" help:"or a URL to fetch with the session's cookies"`
	Filename string `json:"filename,omitempty" alias:"out" help:"where to save it"`
}

type evaluateArgs struct {
	Function string `json:"function" alias:"script" help:"() => ..., or el => ... with a target"`
	Target   string `json:"target,omitempty" alias:"ref" help:"an element to pass to it"`
	Element  string `json:"element,omitempty"`
	Format   string `json:"format,omitempty"`
}

func actingTools() []tool {
	return []tool{
		define("browser_click", "Click an element. Like most actions, it returns what it set off and what changed in the snapshot",
			func(ctx context.Context, c *call, args clickArgs) error {
				in := &actions.ClickInput{Target: args.Target, Acting: withDelta()}
				in.Double, in.Button, in.Modifiers = args.DoubleClick, args.Button, args.Modifiers
				return c.tell(ctx, "click", in)
			}),
		define("browser_type", "Replace the text of a field or an editor, and check that it took", replaceText),
		define("browser_fill", "The same as browser_type", replaceText),
		formTool(),
		define("browser_select_option", "Choose in a native or custom list", func(ctx context.Context, c *call, args selectArgs) error {
			return c.tell(ctx, "select", &actions.SelectInput{Target: args.Target, Values: args.Values, None: len(args.Values) == 0, Acting: withDelta()})
		}),
		define("browser_hover", "Move the mouse over an element", func(ctx context.Context, c *call, args element) error {
			return c.tell(ctx, "hover", &actions.HoverInput{Target: args.Target, Acting: withDelta()})
		}),
		define("browser_drag", "Drag one element onto another", func(ctx context.Context, c *call, args dragArgs) error {
			return c.tell(ctx, "drag", &actions.DragInput{From: args.StartTarget, To: args.EndTarget, Acting: withDelta()})
		}),
		define("browser_press_key", "Press a key", func(ctx context.Context, c *call, args keyArgs) error {
			return c.tell(ctx, "press", &actions.PressInput{Key: args.Key, Acting: withDelta()})
		}),
		define("browser_file_upload", "Attach files", func(ctx context.Context, c *call, args uploadArgs) error {
			return c.tell(ctx, "upload", &actions.UploadInput{Target: args.Target, Files: args.Paths, Acting: withDelta()})
		}),
		define("browser_download", "Download a file and return its path", func(ctx context.Context, c *call, args downloadArgs) error {
			return c.tell(ctx, "download", &actions.DownloadInput{Target: args.Target, URL: args.URL, Out: args.Filename})
		}),
		define("browser_handle_dialog", "Answer the open alert, confirm or prompt", handleDialog),
		define("browser_evaluate", "Run JavaScript in the page and return the result as JSON", evaluate).saving(),
		define("browser_wait_for", "Wait for a text to come or go, or for a time. Actions wait for the page by themselves", waitFor),
	}
}

// evaluate gives JSON, but for a string in Playwright's format "string".
func evaluate(ctx context.Context, c *call, args evaluateArgs) error {
	result, err := do[actions.EvalResult](ctx, c, "eval", &actions.EvalInput{Script: args.Function, Target: args.Target})
	if args.Format == "string" && bytes.HasPrefix(result.Value, []byte(`"`)) {
		c.say(gjson.ParseBytes(result.Value).Str)
	} else {
		c.say(result.String())
	}
	return err
}

// replaceText takes no delta for a plain fill, which reads the field back and reports any message anyway.
func replaceText(ctx context.Context, c *call, args typeArgs) error {
	if args.Slowly {
		return c.tell(ctx, "type", &actions.TypeInput{Target: args.Target, Text: args.Text, Submit: args.Submit, Clear: true, Acting: withDelta()})
	}
	return c.tell(ctx, "fill", &actions.FillInput{Target: args.Target, Text: args.Text, Submit: args.Submit, Acting: actions.Acting{Delta: args.Submit}})
}

// formTool lists the one form of its fields that models know, and takes all that the operation does.
func formTool() tool {
	type listed struct {
		Fields []struct {
			Target string `json:"target" help:"a ref or a selector"`
			Value  string `json:"value" help:"the text, an option, or true or false"`
		} `json:"fields" help:"in the order to fill them"`
	}
	t := define("browser_fill_form", "Set many fields of any kind in one call", func(ctx context.Context, c *call, _ none) error {
		return c.tell(ctx, "form", &actions.FormInput{Acting: withDelta()})
	})
	t.fields = actions.Describe[listed](actions.Spec{}).Fields
	return t
}

type dialogArgs struct {
	Accept     bool    `json:"accept" help:"OK rather than Cancel"`
	PromptText *string `json:"promptText,omitempty" help:"the answer to a prompt"`
}

func handleDialog(ctx context.Context, c *call, args dialogArgs) error {
	if args.Accept {
		return c.tell(ctx, "dialog accept", &actions.AcceptDialogInput{Text: args.PromptText})
	}
	return c.tell(ctx, "dialog dismiss", &actions.DismissDialogInput{})
}

type waitArgs struct {
	Text     string   `json:"text,omitempty" help:"a text that is to appear"`
	TextGone string   `json:"textGone,omitempty" help:"a text that is to go"`
	Time     *float64 `json:"time,omitempty" help:"seconds to wait; with a text, the most to wait"`
}

func waitFor(ctx context.Context, c *call, args waitArgs) error {
	in := &actions.WaitInput{Text: args.Text, TextGone: args.TextGone}
	if args.Time != nil {
		if *args.Time < 0 || *args.Time > time.Hour.Seconds() {
			return fault.New(fault.Usage, "%s: time cannot be %g", c.name, *args.Time).WithHint("give seconds, up to 3600")
		}
		if length := actions.Duration(*args.Time * float64(time.Second)); in.Text != "" || in.TextGone != "" {
			in.Timeout = length
		} else {
			in.MS = max(length, 1)
		}
	}
	return c.tell(ctx, "wait", in)
}
