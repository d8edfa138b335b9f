package input

import (
	"context"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/vera-browser/vera-browser/cdpclient"
)

func (d *Device) heldKey(key Key) int {
	return slices.IndexFunc(d.keys, func(k Key) bool { return k.Code == key.Code && (k.Code != "" || k.Name == key.Name) })
}

// KeyDown presses a key and keeps it down.
func (d *Device) KeyDown(ctx context.Context, key Key) {
	if ctx.Err() != nil {
		return
	}
	repeats := d.heldKey(key) >= 0
	if !repeats {
		d.keys = append(d.keys, key)
	}
	event, bits := d.keyEvent("rawKeyDown", &key), d.keys.modifiers()
	event["autoRepeat"] = repeats
	if key.text != "" && bits&^shift == 0 {
		event["type"], event["text"], event["unmodifiedText"] = "keyDown", key.text, key.text
	}
	if command := editingCommand(key, bits); command != "" {
		event["commands"] = []string{command}
	}
	d.send(ctx, "Input.dispatchKeyEvent", event)
}

// KeyUp lets a key go, and reports whether it was down.
func (d *Device) KeyUp(ctx context.Context, key Key) bool {
	i := d.heldKey(key)
	if i >= 0 {
		d.keys = slices.Delete(d.keys, i, i+1)
		d.send(context.WithoutCancel(ctx), "Input.dispatchKeyEvent", d.keyEvent("keyUp", &key))
	}
	return i >= 0
}

// keyEvent also applies a held Shift to the key.
func (d *Device) keyEvent(kind string, key *Key) cdpclient.Params {
	bits := d.keys.modifiers()
	if bits&shift != 0 {
		*key = key.withShift()
	} else if key.needsShift {
		bits |= shift
	}
	return cdpclient.Params{
		"type": kind, "modifiers": bits, "key": key.Name, "code": key.Code, "windowsVirtualKeyCode": key.keyCode,
		"location": key.location % numpad, "isKeypad": key.location == numpad,
	}
}

// editingCommand makes the usual shortcuts work with Control and with Meta, whatever system the browser runs on.
func editingCommand(key Key, bits int) string {
	if others := bits &^ shift; others != control && others != meta {
		return ""
	}
	letter := strings.TrimPrefix(key.Code, "Key")
	if bits&shift != 0 {
		return map[string]string{"Z": "redo"}[letter]
	}
	return map[string]string{"A": "selectAll", "C": "copy", "X": "cut", "V": "paste", "Z": "undo", "Y": "redo"}[letter]
}

// Pastes reports whether a chord, with the keys that are held, is a shortcut for pasting.
func (d *Device) Pastes(chord Chord) bool {
	code, bits := chord[len(chord)-1].Code, d.keys.modifiers()|chord.modifiers()
	return code == "KeyV" && bits&(control|meta) != 0 || code == "Insert" && bits == shift
}

// Hold presses those of the keys that are not down yet, and returns the function that lets them go.
func (d *Device) Hold(ctx context.Context, keys Chord) (release func()) {
	var pressed Chord
	for _, key := range keys {
		if d.heldKey(key) < 0 {
			pressed = append(pressed, key)
			d.KeyDown(ctx, key)
		}
	}
	return func() {
		for _, key := range slices.Backward(pressed) {
			d.KeyUp(ctx, key)
		}
	}
}

// Press presses a chord and lets it go.
func (d *Device) Press(ctx context.Context, chord Chord) {
	last := len(chord) - 1
	defer d.Hold(ctx, chord[:last])()
	d.KeyDown(ctx, chord[last])
	d.KeyUp(ctx, chord[last])
}

// HasKey reports whether a character is typed with a key.
func HasKey(r rune) bool {
	_, typed := keyOfCharacter(r)
	return typed && utf16.RuneLen(r) == 1
}

// TypeCharacter presses the character's key. One that has no key is inserted, as is a tab, which would move the focus.
func (d *Device) TypeCharacter(ctx context.Context, r rune) {
	if key, _ := keyOfCharacter(r); HasKey(r) {
		d.Press(ctx, Chord{key})
	} else {
		d.Insert(ctx, string(r))
	}
}

// Insert enters text in one piece and without key events, as an input method does.
func (d *Device) Insert(ctx context.Context, text string) {
	d.send(ctx, "Input.insertText", cdpclient.Params{"text": text})
}
