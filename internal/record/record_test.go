package record

import (
	"image"
	"slices"
	"testing"
	"time"
)

func TestHighlightsKeepWhatRested(t *testing.T) {
	var frames []frame
	var rests []time.Duration
	var at time.Duration
	for i := range 60 {
		frames = append(frames, frame{at: at})
		if i%15 == 7 {
			rests, at = append(rests, at), at+time.Minute
		}
		at += 100 * time.Millisecond
	}
	picked := highlights(frames, at, sheetFrames)
	if len(picked) > sheetFrames || picked[0] != frames[0] || picked[len(picked)-1] != frames[59] {
		t.Fatalf("picked %v", picked)
	}
	for _, rest := range rests {
		if !slices.Contains(picked, frame{at: rest}) {
			t.Errorf("the frame at %v is missing from %v", rest, picked)
		}
	}
}

func TestSheetLayoutFollowsTheFramesShape(t *testing.T) {
	wide, _ := sheetLayout(image.Pt(1280, 800), 12)
	tall, cell := sheetLayout(image.Pt(376, 668), 12)
	if wide != 3 || tall != 4 || cell.X < 250 {
		t.Errorf("got %d columns for a desktop, and %d of %v for a phone", wide, tall, cell)
	}
}
