package input

import (
	"flag"
	"maps"
	"slices"
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"

	"github.com/vera-browser/vera-browser/internal/fault"
)

func TestChordsAsPeopleWriteThem(t *testing.T) {
	for text, want := range map[string]string{
		"enter": "Enter", "RETURN": "Enter", "esc": "Escape", "page_down": "PageDown", "Arrow Up": "ArrowUp", " f12 ": "F12",
		"a": "a", "A": "A", "KeyA": "a", "é": "é", " ": "Space", "+": "+", "-": "-", "Numpad5": "Numpad5",
		"ctrl+A": "Control+a", "Cmd + Shift + p": "Meta+Shift+p", "Control++": "Control++", "Control+-": "Control+-", "Shift+A": "Shift+A",
	} {
		if chord, err := ParseChord(text); err != nil || chord.String() != want {
			t.Errorf("%q gives %q, %v; want %q", text, chord, err, want)
		}
	}
	for text, hint := range map[string]string{
		"Entre": "did you mean Enter?", "Contrl+a": "did you mean Control?", "hello world": "`type`", "": "Enter", "Control+": "Control+A", "\x00": "Enter", "--": "Enter",
	} {
		if _, err := ParseChord(text); !fault.Is(err, fault.Usage) || !strings.Contains(fault.From(err).Hint, hint) {
			t.Errorf("%q gives %+v, want a usage error with the hint %q", text, err, hint)
		}
	}
	if _, err := ParseModifiers([]string{"Shift", "a"}); !fault.Is(err, fault.Usage) {
		t.Errorf("a letter as a modifier gives %v", err)
	}
}

func TestEveryPrintableASCIICharacterHasItsKey(t *testing.T) {
	for r := ' '; r <= '~'; r++ {
		key, _ := keyOfCharacter(r)
		shifted := unicode.IsUpper(r) || strings.ContainsRune(`~!@#$%^&*()_+{}|:"<>?`, r)
		if key.text != string(r) || key.Code == "" || key.keyCode == 0 || key.location != 0 || key.needsShift != shifted {
			t.Errorf("%q is %+v", r, key)
		}
	}
}

func TestAnyKnownKeysMakeAChord(t *testing.T) {
	_ = flag.Set("rapid.seed", "1")
	names := slices.Sorted(maps.Keys(namedKeys()))
	rapid.Check(t, func(t *rapid.T) {
		picked := rapid.SliceOfN(rapid.SampledFrom(names), 1, longestChord).Draw(t, "names")
		text := strings.Join(picked, "+")
		if rapid.Bool().Draw(t, "shouted") {
			text = strings.ToUpper(text)
		}
		chord, err := ParseChord(text)
		if err != nil || len(chord) != len(picked) {
			t.Fatalf("%q gives %q, %v", text, chord, err)
		}
		for i, name := range picked {
			if want := namedKeys()[name].Code; chord[i].Code != want {
				t.Fatalf("key %d of %q is %s, want %s", i, text, chord[i].Code, want)
			}
		}
	})
}

// FuzzParseChord checks that any text is a usage error or a chord whose own name means the same.
func FuzzParseChord(f *testing.F) {
	for _, seed := range []string{"Control+A", "+", "+++", "Shift+ ", "ShiftRight+NumpadEnter", "👍", "\xff", "a+b+c+d+e+f+g+h+i"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		chord, err := ParseChord(text)
		if err != nil {
			if !fault.Is(err, fault.Usage) {
				t.Fatalf("%q gives %v", text, err)
			}
			return
		}
		if again, err := ParseChord(chord.String()); err != nil || !slices.Equal(again, chord) {
			t.Fatalf("%q is named %q, which gives %q, %v", text, chord, again, err)
		}
	})
}
