// Package input sends a tab real key, mouse and touch events, and knows what is held down.
package input

import (
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/xrash/smetrics"

	"github.com/vera-browser/vera-browser/internal/fault"
)

// The protocol's bits for modifiers.
const (
	alt = 1 << iota
	control
	meta
	shift
)

const (
	leftSide = 1
	numpad   = 3
)

// Key is a key of a US keyboard, or any other character.
type Key struct {
	// Name and Code are the event's key and code.
	Name, Code string

	keyCode, location int
	text              string // what it types
	shifted           string // what it types with Shift
	needsShift        bool
	modifier          int
}

// namedKeys holds the keys by their lower-case names and codes, and the characters by themselves.
var namedKeys = sync.OnceValue(func() map[string]Key {
	keys := map[string]Key{}
	add := func(key Key, names ...string) {
		for _, name := range append(names, key.Code) {
			keys[strings.ToLower(name)] = key
		}
	}
	character := func(code string, keyCode int, plain, shifted string, names ...string) {
		key := Key{Name: plain, Code: code, keyCode: keyCode, text: plain, shifted: shifted}
		add(key, names...)
		keys[shifted], keys[plain] = key.withShift(), key
	}
	for letter := 'A'; letter <= 'Z'; letter++ {
		character("Key"+string(letter), int(letter), string(unicode.ToLower(letter)), string(letter))
	}
	for i, shifted := range ")!@#$%^&*(" {
		digit := strconv.Itoa(i)
		character("Digit"+digit, '0'+i, digit, string(shifted))
		add(Key{Name: digit, Code: "Numpad" + digit, keyCode: 96 + i, text: digit, location: numpad})
	}
	for i, code := range strings.Fields("Semicolon Equal Comma Minus Period Slash Backquote") {
		character(code, 186+i, ";=,-./`"[i:i+1], ":+<_>?~"[i:i+1])
	}
	for i, code := range strings.Fields("BracketLeft Backslash BracketRight Quote") {
		character(code, 219+i, `[\]'`[i:i+1], `{|}"`[i:i+1])
	}
	character("Space", ' ', " ", " ", "Spacebar")
	keys["plus"] = keys["+"]
	for i, code := range strings.Fields("Multiply Add Comma Subtract Decimal Divide") {
		add(Key{Name: "*+,-./"[i : i+1], Code: "Numpad" + code, keyCode: 106 + i, text: "*+,-./"[i : i+1], location: numpad})
	}
	for i := range 24 {
		name := "F" + strconv.Itoa(i+1)
		add(Key{Name: name, Code: name, keyCode: 112 + i})
	}
	for keyCode, names := range map[int]string{
		8: "Backspace", 9: "Tab", 19: "Pause", 20: "CapsLock", 27: "Escape Esc", 33: "PageUp PgUp", 34: "PageDown PgDn", 35: "End", 36: "Home",
		37: "ArrowLeft Left", 38: "ArrowUp Up", 39: "ArrowRight Right", 40: "ArrowDown Down", 44: "PrintScreen", 45: "Insert Ins",
		46: "Delete Del", 93: "ContextMenu", 144: "NumLock", 145: "ScrollLock", 173: "AudioVolumeMute", 174: "AudioVolumeDown",
		175: "AudioVolumeUp", 176: "MediaTrackNext", 177: "MediaTrackPrevious", 179: "MediaPlayPause", 225: "AltGraph",
	} {
		words := strings.Fields(names)
		add(Key{Name: words[0], Code: words[0], keyCode: keyCode}, words...)
	}
	add(Key{Name: "Enter", Code: "Enter", keyCode: 13, text: "\r"}, "Return", "\n", "\r")
	add(Key{Name: "Enter", Code: "NumpadEnter", keyCode: 13, text: "\r", location: numpad})
	modifier := func(bit, keyCode int, names ...string) {
		add(Key{Name: names[0], Code: names[0] + "Left", keyCode: keyCode, location: leftSide, modifier: bit}, names...)
		add(Key{Name: names[0], Code: names[0] + "Right", keyCode: keyCode, location: leftSide + 1, modifier: bit})
	}
	modifier(shift, 16, "Shift")
	modifier(control, 17, "Control", "Ctrl", "ControlOrMeta", "Mod")
	modifier(alt, 18, "Alt", "Option")
	modifier(meta, 91, "Meta", "Cmd", "Command", "Super", "Win")
	return keys
})

func (k Key) withShift() Key {
	if k.shifted != "" && k.shifted != k.text {
		k.Name, k.text, k.needsShift = k.shifted, k.shifted, true
	}
	return k
}

// String is a name that ParseKey reads as the same key.
func (k Key) String() string {
	if k.Name == " " || k.location > leftSide {
		return k.Code
	}
	return k.Name
}

// keyOfCharacter reports false for a character that no key types.
func keyOfCharacter(r rune) (Key, bool) {
	if key, known := namedKeys()[string(r)]; known {
		return key, true
	}
	return Key{Name: string(r), text: string(r)}, unicode.IsGraphic(r) && r != utf8.RuneError
}

// ParseKey reads a key's name or code, in any letter case, or one character.
func ParseKey(name string) (Key, error) {
	if utf8.RuneCountInString(name) > 1 {
		name = strings.TrimSpace(name)
	}
	if r, size := utf8.DecodeRuneInString(name); size > 0 && size == len(name) {
		if key, typed := keyOfCharacter(r); typed {
			return key, nil
		}
	}
	folded := strings.NewReplacer("_", "", " ", "", "-", "").Replace(strings.ToLower(name))
	if key, known := namedKeys()[folded]; known && len(folded) > 1 {
		return key, nil
	}
	return Key{}, fault.New(fault.Usage, "there is no key %.40q", name).WithHint("%s", hintForKey(folded))
}

func hintForKey(folded string) string {
	hint, best := "keys are written Enter, Escape, ArrowDown, F5, a or Control+A; `type` and `fill` enter text", 0.85
	if len(folded) > 40 {
		return hint
	}
	for name, key := range namedKeys() {
		if score := smetrics.JaroWinkler(folded, name, 0.7, 4); score > best && len(name) > 2 {
			hint, best = "did you mean "+key.String()+"?", score
		}
	}
	return hint
}

// Chord is keys that go down in order and come up in reverse.
type Chord []Key

const longestChord = 8

// ParseChord reads keys joined by plus signs, such as Control+Shift+K or Control++.
func ParseChord(text string) (Chord, error) {
	var chord Chord
	for rest, more := text, true; more; {
		name := rest
		// A sign at the start of a name is the plus key itself.
		if at := strings.IndexByte(rest[min(1, len(rest)):], '+') + 1; at > 0 {
			name, rest = rest[:at], rest[at+1:]
		} else {
			more = false
		}
		if name == "" || len(chord) == longestChord {
			return nil, fault.New(fault.Usage, "%.40q is not a key or a chord", text).WithHint("write Enter, or Control+A")
		}
		key, err := ParseKey(name)
		if err != nil {
			return nil, err
		}
		chord = append(chord, key)
	}
	// Control+A is how people write the chord that has no Shift in it.
	if bits := chord.modifiers(); bits != 0 && bits&shift == 0 {
		for i, key := range chord {
			if strings.HasPrefix(key.Code, "Key") {
				chord[i] = namedKeys()[strings.ToLower(key.Code)]
			}
		}
	}
	return chord, nil
}

// ParseModifiers reads the names of modifier keys. One name may be a chord of them.
func ParseModifiers(names []string) (Chord, error) {
	var all Chord
	for _, name := range names {
		chord, err := ParseChord(name)
		if err != nil || slices.ContainsFunc(chord, func(k Key) bool { return k.modifier == 0 }) {
			return nil, fault.New(fault.Usage, "%.40q is not a modifier", name).WithHint("use Alt, Control, Meta or Shift")
		}
		all = append(all, chord...)
	}
	return all, nil
}

// Keys is the chord of keys whose names the program itself gives.
func Keys(names ...string) Chord {
	chord := make(Chord, len(names))
	for i, name := range names {
		chord[i] = namedKeys()[strings.ToLower(name)]
	}
	return chord
}

func (c Chord) modifiers() (bits int) {
	for _, key := range c {
		bits |= key.modifier
	}
	return bits
}

// Types reports whether the chord types a character.
func (c Chord) Types() bool {
	last := c[len(c)-1]
	return c.modifiers()&^shift == 0 && last.text != "" && last.Name != "Enter"
}

// Scrolls reports whether the chord's usual work is to scroll.
func (c Chord) Scrolls() bool {
	return slices.Contains([]string{"PageUp", "PageDown", "Home", "End"}, c[len(c)-1].Name)
}

func (c Chord) String() string {
	names := make([]string, len(c))
	for i, key := range c {
		names[i] = key.String()
	}
	return strings.Join(names, "+")
}
