package page

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"sync"
	"time"

	"github.com/mafredri/cdp/protocol/emulation"

	"github.com/vera-browser/vera-browser/cdpclient"
	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/presets"
)

// resizePatience bounds the wait for a frame that hangs.
const resizePatience = time.Second

//go:embed js/resize.js
var resizeSource string

var resizeScript = &Script{Source: resizeSource}

// Emulation is the device and the surroundings that a tab pretends to have.
type Emulation struct {
	Device                      presets.Device
	ColorScheme                 string
	ReducedMotion               bool
	Position                    Position
	Locale, Timezone, UserAgent string
	Offline, IgnoreHTTPSErrors  bool
}

// Position is a place on the globe.
type Position struct {
	Known               bool
	Latitude, Longitude float64
}

func (e Emulation) withDefaults() Emulation {
	e.Device = cmp.Or(e.Device, presets.Default())
	e.ColorScheme = cmp.Or(e.ColorScheme, "light")
	return e
}

// Emulation returns the tab's.
func (t *Tab) Emulation() Emulation { return read(t.context, func() Emulation { return t.emulation }) }

// Emulate changes the emulation of the tab, its frames and its workers. Where the browser refuses, nothing changes.
func (t *Tab) Emulate(ctx context.Context, next Emulation) error {
	previous := t.Emulation()
	err := cdpclient.WaitAll(ctx, t.StartEmulating(next)...)
	if _, refused := errors.AsType[*cdpclient.ProtocolError](err); refused {
		t.StartEmulating(previous)
	}
	if err == nil && previous.Device != next.withDefaults().Device {
		t.regainMouse(ctx)
		bounded, cancel := context.WithTimeout(ctx, resizePatience)
		defer cancel()
		t.main.resizeChildren(bounded)
	}
	return setupError(err)
}

// resizeChildren reaches the frames in other processes that are too far out of view to be painted.
func (f *Frame) resizeChildren(ctx context.Context) {
	var resizing sync.WaitGroup
	for _, child := range f.Children() {
		resizing.Go(func() {
			if child.Target() != f.Target() {
				if owner, err := child.Owner(ctx); err == nil {
					_ = f.Call(ctx, resizeScript, "passSizeOn", nil, owner) // A frame that has gone needs no size.
					f.Release(owner)
				}
			}
			child.resizeChildren(ctx)
		})
	}
	resizing.Wait()
}

// StartRestyling is StartEmulating for a change of media features alone, and does nothing for any other.
// It tells the pages' watchers, which then wait for a rendered frame only where a page may answer in one.
func (t *Tab) StartRestyling(ctx context.Context, next Emulation) (own []*cdpclient.Call, started bool) {
	restyled, next := t.Emulation(), next.withDefaults()
	if restyled.ColorScheme, restyled.ReducedMotion = next.ColorScheme, next.ReducedMotion; restyled != next {
		return nil, false
	}
	own = t.StartEmulating(next)
	for _, w := range t.pageWorlds() {
		w.call(ctx, "function () { "+Watcher+"?.restyle() }")
	}
	return own, true
}

// StartEmulating is Emulate without the wait, for a tab that may hang.
func (t *Tab) StartEmulating(next Emulation) (own []*cdpclient.Call) {
	next = next.withDefaults()
	var previous Emulation
	t.context.update(func() { previous, t.emulation = t.emulation, next })
	if previous.Device.Mobile != next.Device.Mobile {
		t.mouseLost.Store(previous.Device.Mobile)
	}
	for _, target := range t.Targets() {
		// A frame or popup that shares a process is refused a second locale, so only the tab's replies count.
		if calls := target.emulate(&previous, next); target.Type == TabTarget {
			own = calls
		}
	}
	return own
}

func setupError(err error) error {
	if refusal, refused := errors.AsType[*cdpclient.ProtocolError](err); refused {
		return fault.New(fault.Failed, "the browser refused the tab's settings: %s", refusal.Message).
			WithHint("a time zone is written Europe/Berlin, and a locale de-DE")
	}
	return err
}

// emulate sends what differs from previous, which is nil for a new target.
func (t *Target) emulate(previous *Emulation, next Emulation) (calls []*cdpclient.Call) {
	send := func(method string, params any) {
		calls = append(calls, t.Session.Go(context.Background(), method, params))
	}
	old, device := Emulation{}, next.Device
	if previous != nil {
		old = *previous
	}
	if previous == nil || old.identity() != next.identity() {
		send("Network.setUserAgentOverride", t.Context.userAgent(next))
		if t.Type == TabTarget && t.Tab.kind == Listed && t.Context.conn.Link().Launched() {
			t.Context.PausePopups(true) // So that their first request has it too. In a shared browser, other clients would pay for that.
		}
	}
	if old.Offline != next.Offline {
		send("Network.emulateNetworkConditions", cdpclient.Params{"offline": next.Offline, "latency": 0, "downloadThroughput": -1, "uploadThroughput": -1})
	}
	if previous == nil || old.Offline != next.Offline {
		tellOnline(t.Session, next)
	}
	if old.Offline != next.Offline || old.Device.Mobile != device.Mobile {
		t.informTwin(old, next)
	}
	if t.Type == WorkerTarget {
		return calls
	}
	if old.Device.Mobile != device.Mobile {
		calls = append(calls, emulateTouch(t.Session, device.Mobile))
	}
	if old.ColorScheme != next.ColorScheme || old.ReducedMotion != next.ReducedMotion {
		motion := "no-preference"
		if next.ReducedMotion {
			motion = "reduce"
		}
		send("Emulation.setEmulatedMedia", emulation.NewSetEmulatedMediaArgs().SetFeatures([]emulation.MediaFeature{
			{Name: "prefers-color-scheme", Value: next.ColorScheme}, {Name: "prefers-reduced-motion", Value: motion},
		}))
	}
	if old.Locale != next.Locale {
		send("Emulation.setLocaleOverride", emulation.NewSetLocaleOverrideArgs().SetLocale(next.Locale))
	}
	if old.Timezone != next.Timezone {
		if old.Timezone != "" {
			// Chrome checks a name only where no override is in place.
			send("Emulation.setTimezoneOverride", emulation.NewSetTimezoneOverrideArgs(""))
		}
		send("Emulation.setTimezoneOverride", emulation.NewSetTimezoneOverrideArgs(next.Timezone))
	}
	if previous == nil {
		send("Emulation.setScrollbarsHidden", emulation.NewSetScrollbarsHiddenArgs(true))
	}
	if t.Type == FrameTarget {
		if previous == nil {
			t.RunFirst(resizeSource)
		}
		return calls
	}
	if old.Device != device {
		send("Emulation.setDeviceMetricsOverride", DeviceMetrics(device))
	}
	if old.IgnoreHTTPSErrors != next.IgnoreHTTPSErrors {
		send("Security.setIgnoreCertificateErrors", cdpclient.Params{"ignore": next.IgnoreHTTPSErrors})
	}
	if old.Position != next.Position && next.Position.Known {
		calls = append(calls, t.Context.conn.Browser().Go(context.Background(), "Browser.setPermission", cdpclient.Params{
			"permission": cdpclient.Params{"name": "geolocation"}, "setting": "granted", "browserContextId": t.Context.ID(),
		}))
		send("Emulation.setGeolocationOverride", emulation.NewSetGeolocationOverrideArgs().
			SetLatitude(next.Position.Latitude).SetLongitude(next.Position.Longitude).SetAccuracy(1))
	} else if old.Position != next.Position {
		send("Emulation.clearGeolocationOverride", nil)
	}
	return calls
}

// tellOnline sets navigator.onLine. On a machine with loopback alone Chrome would say false, and apps would hold back their requests.
// An old Chrome refuses it.
func tellOnline(session *cdpclient.Session, e Emulation) {
	const tenMegabits = 10 << 17
	session.Go(context.Background(), "Network.overrideNetworkState",
		cdpclient.Params{"offline": e.Offline, "latency": 0, "downloadThroughput": tenMegabits, "uploadThroughput": -1})
}

// informTwin keeps an idle session from undoing the emulation: in a new document, each session restores its own.
func (t *Target) informTwin(previous, e Emulation) {
	if twin := t.twin.Load(); twin != nil {
		tellOnline(twin, e)
		if previous.Device.Mobile != e.Device.Mobile {
			emulateTouch(twin, e.Device.Mobile)
		}
	}
}

func emulateTouch(session *cdpclient.Session, on bool) *cdpclient.Call {
	return session.Go(context.Background(), "Emulation.setTouchEmulationEnabled", emulation.NewSetTouchEmulationEnabledArgs(on).SetMaxTouchPoints(5))
}

// keepFocused makes a tab act as the front one, which alone would get focus events and animation frames.
// A popup gets this only when it is first used: on its way to another process, the call crashes that process.
// It also puts touch back, which Chrome 123 turns off when a client that was attached to the page leaves.
func (t *Tab) keepFocused() {
	if t.Emulation().Device.Mobile {
		emulateTouch(t.Session(), true)
	}
	t.focused.Do(func() {
		t.Session().Go(context.Background(), "Emulation.setFocusEmulationEnabled", emulation.NewSetFocusEmulationEnabledArgs(true))
	})
}

// DeviceMetrics are the arguments of Emulation.setDeviceMetricsOverride for a device.
func DeviceMetrics(device presets.Device) *emulation.SetDeviceMetricsOverrideArgs {
	orientation := emulation.ScreenOrientation{Type: "landscapePrimary"}
	if device.Mobile && device.Height > device.Width {
		orientation.Type = "portraitPrimary"
	}
	return emulation.NewSetDeviceMetricsOverrideArgs(device.Width, device.Height, device.Ratio, device.Mobile).
		SetScreenWidth(device.Width).SetScreenHeight(device.Height).SetScreenOrientation(orientation)
}
