package page

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	cdppage "github.com/mafredri/cdp/protocol/page"

	"github.com/vera-browser/vera-browser/cdpclient"
	"github.com/vera-browser/vera-browser/internal/fault"
)

// Until is the rule for when a navigation is over.
type Until string

// The rules. The zero value is Settled.
const (
	Commit           Until = "commit"
	DOMContentLoaded Until = "domcontentloaded"
	Load             Until = "load"
	NetworkIdle      Until = "networkidle"
	Settled          Until = "settled"
)

// Wait says how long a navigation is waited for.
type Wait struct {
	Until Until
	// Limit bounds Settled. The default is DefaultSettleLimit.
	Limit time.Duration
	// GoesOn says that the caller waits for more, so that the page is not inspected yet.
	GoesOn bool
}

// emptyErrorPage is Chrome's word for an error status with no body, which is still the server's page.
const emptyErrorPage = "net::ERR_HTTP_RESPONSE_CODE_FAILURE"

// NavigationError is a page that did not load. It is found with errors.As, inside a fault.
type NavigationError struct {
	// URL is the one that failed, after redirects. It is not masked.
	URL string
	// Reason is Chrome's, such as net::ERR_CONNECTION_REFUSED.
	Reason string
}

func (e *NavigationError) Error() string { return fmt.Sprintf("cannot load %s : %s", e.URL, e.Reason) }

func navigationFailed(url, reason string) error {
	hint := "check the URL, and that its server is running"
	switch {
	case reason == "net::ERR_ABORTED":
		hint = "it is a download or has no content; `download --url URL` saves a file"
	case reason == "net::ERR_INTERNET_DISCONNECTED":
		hint = "the session is offline: `emulate --offline=false`"
	case reason == "net::ERR_SSL_PROTOCOL_ERROR":
		hint = "the server may speak plain HTTP: write http:// before the host"
	case strings.HasPrefix(reason, "net::ERR_CERT"):
		hint = "--ignore-https-errors accepts the certificate"
	}
	return fault.New(fault.Navigation, "%w", &NavigationError{URL: url, Reason: reason}).WithHint("%s", hint)
}

// LoadErr says why the tab shows the browser's error page, and is nil where it does not.
func (t *Tab) LoadErr() error {
	return read(t.context, func() error {
		if f := t.main; f.failed && f.response.failure != emptyErrorPage {
			return navigationFailed(f.url, cmp.Or(f.response.failure, "the browser shows its error page"))
		}
		return nil
	})
}

// Navigate loads a URL, which the caller has vetted, and waits. Unsettled is nil unless the wait was given up.
func (t *Tab) Navigate(ctx context.Context, url string, wait Wait) (*Unsettled, error) {
	if err := t.readyToLeave(ctx, url); err != nil {
		return nil, err
	}
	return t.move(ctx, url, strings.Contains(url, "#"), wait, func(a *Activity) (moved func() bool, err error) {
		var reply struct{ LoaderID, ErrorText string }
		if err := t.Session().Go(ctx, "Page.navigate", cdppage.NewNavigateArgs(url)).Wait(ctx, &reply); err != nil {
			if refusal, refused := errors.AsType[*cdpclient.ProtocolError](err); refused {
				return nil, navigationFailed(url, refusal.Message)
			}
			return nil, err
		}
		if err := t.AwaitSetup(ctx); err != nil {
			return nil, err
		}
		if reply.ErrorText == "net::ERR_ABORTED" {
			return nil, cmp.Or(read(t.context, a.stayed), navigationFailed(url, reply.ErrorText))
		}
		if reply.LoaderID == "" {
			return func() bool { return t.main.moves > a.before.moves }, nil
		}
		t.context.update(func() { a.before.abandoned = t.requests.abandoned }) // An earlier navigation was cut short.
		return func() bool { return t.main.documents > a.before.documents }, nil
	})
}

// readyToLeave keeps a navigation from overtaking set-up calls that wait for the renderer to start. Where
// its request is going to be held for them, it is enough that they have begun, and the two go on side by side.
func (t *Tab) readyToLeave(ctx context.Context, url string) error {
	own := t.Target()
	switch held := own.RequestsAwaitSetup && t.opener == nil && t.main.Document() == 0 && strings.HasPrefix(url, "http"); {
	case held && t.startsEmpty():
		return nil // No about:blank keeps them back.
	case held:
		return own.setup[0].Wait(ctx, nil)
	}
	return t.AwaitSetup(ctx)
}

// AwaitSetup waits until the tab has taken its first settings, and fails where it has refused one.
func (t *Tab) AwaitSetup(ctx context.Context) error {
	if t.opener != nil {
		return nil // A popup shares its opener's process, which refuses a second locale.
	}
	return setupError(cdpclient.WaitAll(ctx, t.Target().setup...))
}

// Reload loads the page again.
func (t *Tab) Reload(ctx context.Context, wait Wait) (*Unsettled, error) {
	return t.move(ctx, t.URL(), false, wait, func(a *Activity) (func() bool, error) {
		return func() bool { return t.main.documents > a.before.documents }, t.Session().CDP().Page.Reload(ctx, nil)
	})
}

// HistoryEntry is a page in a tab's history.
type HistoryEntry = cdppage.NavigationEntry

// History returns the entry that lies steps ahead or, where negative, back.
func (t *Tab) History(ctx context.Context, steps int) (HistoryEntry, error) {
	history, err := t.Session().CDP().Page.GetNavigationHistory(ctx)
	if err != nil {
		return HistoryEntry{}, err
	}
	// The blank page that a tab starts with is not the user's.
	if i := history.CurrentIndex + steps; i >= 0 && i < len(history.Entries) && (i > 0 || history.Entries[0].URL != "about:blank") {
		return history.Entries[i], nil
	}
	return HistoryEntry{}, fault.New(fault.Navigation, "the tab's history has no page in that direction").WithHint("`open URL` goes to a page")
}

// Revisit goes to an entry of the tab's history.
func (t *Tab) Revisit(ctx context.Context, entry HistoryEntry, wait Wait) (*Unsettled, error) {
	return t.move(ctx, entry.URL, true, wait, func(a *Activity) (func() bool, error) {
		err := t.Session().CDP().Page.NavigateToHistoryEntry(ctx, cdppage.NewNavigateToHistoryEntryArgs(entry.ID))
		return func() bool { return t.main.moves > a.before.moves }, err
	})
}

// move runs a navigation, which mayStay within the document. begin starts it, and returns the test, run under the lock, for its commit.
func (t *Tab) move(ctx context.Context, url string, mayStay bool, wait Wait, begin func(*Activity) (func() bool, error)) (*Unsettled, error) {
	a := t.watchRequests()
	if mayStay && t.main.Document() > 0 {
		a.markPages(ctx)
	}
	moved, err := begin(a)
	if err == nil {
		var stopped error
		err = t.await(ctx, func() bool {
			if moved() {
				return true
			}
			if stopped = a.stayed(); stopped == nil && t.requests.abandoned > a.before.abandoned && !t.navigating() {
				stopped = navigationFailed(url, "net::ERR_ABORTED")
			}
			return stopped != nil
		})
		err = cmp.Or(err, stopped)
	}
	if err != nil {
		if ctx.Err() != nil && t.OpenDialog() == nil {
			// Left alone, the navigation would block the tab and might land later.
			t.Session().Go(context.WithoutCancel(ctx), "Page.stopLoading", nil)
			return nil, fmt.Errorf("waiting for %s to answer: %w", url, err)
		}
		return nil, err
	}
	if err := t.LoadErr(); err != nil {
		return nil, err
	}
	unsettled, err := a.wait(ctx, wait)
	return unsettled, cmp.Or(err, t.LoadErr())
}

func (a *Activity) stayed() error {
	if a.tab.dialogs.refusals == a.before.refusals {
		return nil
	}
	return fault.New(fault.Navigation, "the page asked whether to leave (beforeunload), and the question was dismissed").
		WithHint("repeat with --dialog accept to leave it")
}

// WaitFor waits until the tab's present document meets a rule, whatever began before.
func (t *Tab) WaitFor(ctx context.Context, wait Wait) (*Unsettled, error) {
	return (&Activity{tab: t, before: tally{documents: -1, lastTab: math.MaxInt}}).wait(ctx, wait)
}

func (a *Activity) wait(ctx context.Context, wait Wait) (unsettled *Unsettled, err error) {
	t := a.tab
	reached := func(wanted stage) error {
		return t.await(ctx, func() bool { return t.main.stage >= wanted && !t.main.requested && !t.navigating() })
	}
	var questions []*Question
	if t.arrival = t.inspection(); !wait.GoesOn {
		questions = append(questions, t.arrival)
	}
	switch wait.Until {
	case Commit:
	case DOMContentLoaded:
		err = reached(parsed)
	case Load:
		err = reached(loaded)
	case NetworkIdle:
		err = t.awaitNetworkIdle(ctx)
	default:
		unsettled, err = a.Settle(ctx, cmp.Or(wait.Limit, DefaultSettleLimit), questions...)
		if unsettled != nil {
			err = t.await(ctx, func() bool { return !t.navigating() })
		}
	}
	if err != nil && ctx.Err() != nil {
		err = fmt.Errorf("waiting for the page to reach %q%s: %w", cmp.Or(wait.Until, Settled), t.openRequestClause(), err)
	}
	return unsettled, err
}

func (t *Tab) openRequestClause() string {
	return read(t.context, func() string {
		if r := t.requests.firstAwaited(); r != nil {
			return fmt.Sprintf(" while %.300s is still open", r.url)
		}
		return ""
	})
}

func (t *Tab) awaitNetworkIdle(ctx context.Context) error {
	rs := &t.requests
	for {
		var quietAt time.Time
		idle := func() bool {
			quietAt = rs.stirredAt.Add(quietWindow)
			return t.main.stage == loaded && rs.quiet(true)
		}
		if err := t.await(ctx, idle); err != nil || !time.Now().Before(quietAt) {
			return err
		}
		if err := t.awaitUntil(ctx, quietAt, func() bool { return false }); err != nil {
			return err
		}
	}
}
