package presets_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/presets"
)

func TestPictureSizes(t *testing.T) {
	for name, want := range map[string]string{
		"iPhone-SE": "750 1334", "iphone 14 pro": "1179 2556", "pixel-7": "1082 2402", "tablet": "1536 2048",
		"desktop": "1280 800", "desktop-1920": "1920 1080", "800X600": "800 600", "400 × 300@2x": "800 600",
	} {
		if device, err := presets.Lookup(name); err != nil || fmt.Sprint(device.Pixels()) != want {
			t.Errorf("%s gave %+v, %v; want %s", name, device, err, want)
		}
	}
}

func TestUnknownPresetListsTheKnownOnes(t *testing.T) {
	if _, err := presets.Lookup("nokia"); err == nil || !strings.Contains(fault.From(err).Hint, "iphone-se, iphone-14-pro, pixel-7") {
		t.Errorf("got %+v", err)
	}
	for _, name := range []string{"", "0x5", "5x-1", "20000x5", "5x5@0", "5x5@NaN", "5x5@9", "5x"} {
		if device, err := presets.Lookup(name); !fault.Is(err, fault.Usage) {
			t.Errorf("%q gave %+v", name, device)
		}
	}
}

func TestASizesNameMeansThatSize(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 500 {
		width, height, ratio := 1+random.IntN(presets.MaxSide), 1+random.IntN(presets.MaxSide), float64(2+random.IntN(39))/8
		device, err := presets.Lookup(fmt.Sprintf("%dx%d@%g", width, height, ratio))
		again, _ := presets.Lookup(device.Name)
		if err != nil || device != again || device.Width != width || device.Height != height || device.Ratio != ratio || device.Mobile {
			t.Fatalf("%dx%d@%g gave %+v, %v", width, height, ratio, device, err)
		}
	}
}
