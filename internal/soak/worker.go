//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"image/png"
	"math/rand/v2"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"github.com/tidwall/gjson"

	"github.com/vera-browser/vera-browser/internal/profile"
)

// whoAmI gives the page's title, and the user in each place where the login is kept.
const whoAmI = `new Promise(done => { indexedDB.open("auth").onsuccess = ({ target: { result: db } }) => {
	if (!db.objectStoreNames.length) return done("no database");
	db.transaction("tokens").objectStore("tokens").get("user").onsuccess = ({ target }) =>
		done([document.title, document.cookie, localStorage.user, target.result].join());
} })`

// worker is one agent, with a session and a profile of its name.
type worker struct {
	*soak
	name, colour string
	random       *rand.Rand
	pages        int
	// title is that of the open page, and empty where the worker must open one.
	title   string
	clicked bool
	// openedIn is the count of faults when the page was asked for. A failure needs a fault since.
	openedIn int64
	kills    atomic.Int64
	process  atomic.Pointer[os.Process]
	usage    usage
}

func newWorker(s *soak, number int) *worker {
	random := rand.New(rand.NewPCG(s.seed, uint64(number)+1))
	return &worker{soak: s, name: fmt.Sprint("user", number), colour: fmt.Sprintf("%06x", random.IntN(1<<24)), random: random}
}

func (w *worker) logIn(ctx context.Context) {
	if _, ok := w.command(ctx, "open", w.site.URL+"/login?user="+w.name); !ok {
		return
	}
	if !until(ctx, w.timeout, func() bool { return w.checkProfile() == nil }) {
		w.report.violation("%s: the login was not saved: %v", w.name, w.checkProfile())
	}
}

func (w *worker) work(ctx context.Context) {
	for ctx.Err() == nil && w.sent.Load() < int64(w.commands) {
		if w.title == "" {
			w.open(ctx)
		} else {
			w.step(ctx)
		}
	}
}

func (w *worker) finish(ctx context.Context) {
	if w.open(ctx); w.title == "" {
		w.report.violation("%s: the session did not recover", w.name)
	}
	w.expect(ctx, w.identity(), "eval", "--script", whoAmI)
	w.checkUsage(ctx)
	w.command(ctx, "close")
	if err := w.checkProfile(); err != nil {
		w.report.violation("%s: %v", w.name, err)
	}
	if !until(ctx, 10*time.Second, func() bool { return !w.processLives() }) {
		w.report.violation("%s: the session's process outlived close", w.name)
	}
}

func (w *worker) newPage(user string) (title, address string) {
	w.pages++
	title = fmt.Sprintf("%s/%d.", w.name, w.pages)
	return title, w.site.URL + "/page?" + url.Values{"title": {title}, "user": {user}, "colour": {w.colour}}.Encode()
}

func (w *worker) identity() string { return fmt.Sprintf("%s,user=%[2]s,%[2]s,%[2]s", w.title, w.name) }

func (w *worker) open(ctx context.Context) {
	title, address := w.newPage(w.name)
	w.openedIn, w.clicked = w.faultsSoFar(), false
	if w.expect(ctx, title, "open", address) {
		w.title = title
		w.findProcess(ctx)
	}
}

func (w *worker) step(ctx context.Context) {
	switch w.random.IntN(12) {
	case 0, 1:
		w.open(ctx)
	case 2:
		w.expect(ctx, w.title, "get", "title")
	case 3:
		w.expect(ctx, w.identity(), "eval", "--script", whoAmI)
	case 4:
		w.expect(ctx, w.title, "snapshot")
	case 5:
		w.expect(ctx, fmt.Sprintf(`"value":%q`, w.name), "cookies", "--reveal")
	case 6, 7:
		w.click(ctx)
	case 8:
		note := fmt.Sprint("note ", w.random.Int())
		if _, ok := w.command(ctx, "fill", "label=Note", note); ok {
			w.expect(ctx, note, "get", "value", "label=Note")
		}
	case 9:
		w.screenshot(ctx)
	case 10:
		title, address := w.newPage(w.name)
		w.expect(ctx, title, "text", address)
	case 11:
		title, address := w.newPage("")
		w.expect(ctx, title, "dom", address, "--fresh")
	}
}

// click orders once a page, so that a second order from it can only be a replay.
func (w *worker) click(ctx context.Context) {
	if w.clicked {
		return
	}
	w.clicked = true
	title := w.title
	if _, ok := w.command(ctx, "click", "button"); ok && !w.site.ordered(title) && !w.excused() {
		w.report.violation("%s: click succeeded, but the server has no order from %s", w.name, title)
	}
}

func (w *worker) screenshot(ctx context.Context) {
	path := filepath.Join(w.home, w.name+".png")
	defer os.Remove(path)
	_, ok := w.command(ctx, "screenshot", "--out", path)
	file, err := os.Open(path)
	if err != nil {
		if ok {
			w.report.violation("%s: screenshot succeeded: %v", w.name, err)
		}
		return
	}
	defer file.Close()
	picture, err := png.Decode(file)
	if err != nil {
		w.report.violation("%s: screenshot left a broken file: %v", w.name, err)
		return
	}
	r, g, b, _ := picture.At(600, 600).RGBA()
	if got := fmt.Sprintf("%02x%02x%02x", r>>8, g>>8, b>>8); got != w.colour {
		w.report.violation("%s: the screenshot is #%s, not #%s", w.name, got, w.colour)
	}
}

// expect runs a command whose value, where it succeeds, must contain want.
func (w *worker) expect(ctx context.Context, want string, words ...string) bool {
	value, ok := w.command(ctx, words...)
	if ok && !strings.Contains(value.Raw, want) {
		w.report.violation("%s: %s succeeded without %s: %s", w.name, words[0], want, gjson.Get(value.Raw, "@ugly"))
	}
	return ok
}

func (w *worker) checkProfile() error {
	state, err := profile.ReadFile(filepath.Join(w.home, "profiles", w.name, "state.json"))
	if err != nil {
		return err
	}
	if len(state.Cookies) != 1 || state.Cookies[0].Value != w.name || len(state.Origins) != 1 || len(state.Origins[0].IndexedDB) != 1 {
		return errors.New("the profile does not hold exactly this user's login")
	}
	return nil
}
