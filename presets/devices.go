// Package presets holds the devices and paper sizes that commands know by name.
package presets

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/vera-browser/vera-browser/internal/fault"
)

// Platform is the system and browser that a device claims to be.
type Platform string

// The platforms.
const (
	IOS     Platform = "iOS Safari"
	IPadOS  Platform = "iPadOS Safari"
	Android Platform = "Android Chrome"
	Linux   Platform = "Linux Chrome"
)

// Limits of a size given as WxH@RATIO.
const (
	MaxSide  = 10_000
	MaxRatio = 5
)

// Device is a screen and the browser on it. Sizes are CSS pixels.
type Device struct {
	Name     string   `json:"name"`
	Width    int      `json:"width"`
	Height   int      `json:"height"`
	Ratio    float64  `json:"ratio"`
	Platform Platform `json:"platform"`
	// Mobile devices have touch input and obey the viewport tag.
	Mobile bool `json:"mobile"`
	// Alias is a second, general name.
	Alias string `json:"alias,omitempty"`
}

// Devices returns the presets.
func Devices() []Device {
	return []Device{
		{"iphone-se", 375, 667, 2, IOS, true, "mobile"},
		{"iphone-14-pro", 393, 852, 3, IOS, true, ""},
		{"pixel-7", 412, 915, 2.625, Android, true, ""},
		{"ipad-mini", 768, 1024, 2, IPadOS, true, "tablet"},
		Default(),
		{"desktop-1920", 1920, 1080, 1, Linux, false, ""},
	}
}

// Default returns the device that is used where none is named.
func Default() Device { return Device{"desktop-1280", 1280, 800, 1, Linux, false, "desktop"} }

// Pixels returns the size of a picture of the viewport.
func (d Device) Pixels() (width, height int) {
	return int(math.Round(float64(d.Width) * d.Ratio)), int(math.Round(float64(d.Height) * d.Ratio))
}

// Lookup returns the preset of that name or alias, or a desktop browser of the size WxH or WxH@RATIO.
func Lookup(name string) (Device, error) {
	wanted := strings.ToLower(strings.Join(strings.Fields(name), "-"))
	var names []string
	for _, device := range Devices() {
		if wanted == device.Name || wanted != "" && wanted == device.Alias {
			return device, nil
		}
		names = append(names, device.Name)
	}
	device, isSize := parseSize(strings.ToLower(strings.Join(strings.Fields(name), "")))
	if !isSize {
		return Device{}, fault.New(fault.Usage, "unknown viewport %q", name).
			WithHint("use %s, mobile, tablet, desktop, WxH or WxH@RATIO", strings.Join(names, ", "))
	}
	if min(device.Width, device.Height) < 1 || max(device.Width, device.Height) > MaxSide || !(device.Ratio >= 0.25 && device.Ratio <= MaxRatio) {
		return Device{}, fault.New(fault.Usage, "the viewport %q is out of range", name).
			WithHint("each side is 1 to %d pixels, and the ratio 0.25 to %d", MaxSide, MaxRatio)
	}
	return device, nil
}

func parseSize(text string) (Device, bool) {
	size, ratio, hasRatio := strings.Cut(strings.ReplaceAll(text, "×", "x"), "@")
	if !hasRatio {
		ratio = "1"
	}
	width, height, _ := strings.Cut(size, "x")
	device := Device{Platform: Linux}
	var errs [3]error
	device.Width, errs[0] = strconv.Atoi(width)
	device.Height, errs[1] = strconv.Atoi(height)
	device.Ratio, errs[2] = strconv.ParseFloat(strings.TrimSuffix(ratio, "x"), 64)
	device.Name = fmt.Sprintf("%dx%d", device.Width, device.Height)
	if device.Ratio != 1 {
		device.Name += fmt.Sprintf("@%g", device.Ratio)
	}
	return device, errs == [3]error{}
}
