package fault

// Code names a kind of failure. Codes are stable; messages are not.
type Code string

// The codes. Meanings gives the sense of each.
const (
	Usage               Code = "usage"
	Failed              Code = "failed"
	Timeout             Code = "timeout"
	Cancelled           Code = "cancelled"
	TooLarge            Code = "too_large"
	File                Code = "file_error"
	NotInstalled        Code = "not_installed"
	BrowserUnreachable  Code = "browser_unreachable"
	BrowserUnresponsive Code = "browser_unresponsive"
	PageUnresponsive    Code = "page_unresponsive"
	PageCrashed         Code = "page_crashed"
	SessionLost         Code = "session_lost"
	NoSession           Code = "no_session"
	SessionMismatch     Code = "session_mismatch"
	NoTab               Code = "no_tab"
	Navigation          Code = "navigation_failed"
	Blocked             Code = "blocked"
	Script              Code = "script_error"
	DialogOpen          Code = "dialog_open"
	NotFound            Code = "not_found"
	Ambiguous           Code = "ambiguous"
	StaleRef            Code = "stale_ref"
	NotActionable       Code = "not_actionable"
	NoEffect            Code = "no_effect"
	Damaged             Code = "damaged_state"
	Differs             Code = "differs"
	NotRendered         Code = "not_rendered"
	Findings            Code = "findings"
	ModelUnavailable    Code = "model_unavailable"
	ModelFailed         Code = "model_failed"
	SchemaViolation     Code = "schema_violation"
)

// Meanings returns what each code stands for, for the reference page.
func Meanings() map[Code]string {
	return map[Code]string{
		Usage:               "The command, a flag or a value is wrong. Exit status 2",
		Failed:              "A failure with no code of its own",
		Timeout:             "The time ran out; the message says what was awaited",
		Cancelled:           "The caller gave up or was interrupted",
		TooLarge:            "An input or a result is past a stated limit",
		File:                "A file cannot be read or written",
		NotInstalled:        "A program that the command needs is missing",
		BrowserUnreachable:  "No connection to the browser can be made, or it broke",
		BrowserUnresponsive: "The browser is connected but does not answer",
		PageUnresponsive:    "The browser answers but the page's own script does not yield",
		PageCrashed:         "The page's process died, often for want of memory",
		SessionLost:         "The session's pages are gone, with its browser or its process",
		NoSession:           "The command needs a page and none is open",
		SessionMismatch:     "The running session has another browser, network or profile",
		NoTab:               "The tab does not exist, or has closed",
		Navigation:          "The page did not load",
		Blocked:             "The rules forbid the address, the file or the option",
		Script:              "The script threw or does not parse",
		DialogOpen:          "A dialog is waiting for its answer",
		NotFound:            "Nothing matches the target, option or id",
		Ambiguous:           "Several things match where one is needed",
		StaleRef:            "The ref's element is gone or has changed",
		NotActionable:       "The element is hidden, moving, disabled, covered or of the wrong kind",
		NoEffect:            "The page refused or undid the action",
		Damaged:             "A profile or state file cannot be understood; it is left as it is",
		Differs:             "The two pictures differ",
		NotRendered:         "The page is an error, is blank or is under an error overlay",
		Findings:            "The audit found what --fail-on names",
		ModelUnavailable:    "No model is configured",
		ModelFailed:         "The model failed, refused or gave up",
		SchemaViolation:     "The model's answer does not fit the schema",
	}
}
