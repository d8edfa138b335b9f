package interact

import (
	"context"
	"slices"
	"strings"

	"github.com/vera-browser/vera-browser/internal/fault"
)

// piece is the page script's Piece.
type piece struct {
	Text, Look         string
	Placeholder, Typed bool
}

// isTag is false for what cannot be a choice: a query, an icon, or a count such as "+ 2".
func (p piece) isTag() bool {
	return !p.Typed && !p.Placeholder && essence(p.Text) != "" && !strings.HasPrefix(p.Text, "+")
}

// display is what a list's control shows of its choice.
type display []piece

// text leaves out placeholders, but some controls draw a choice in their placeholder's box.
func (d display) text(labels ...string) string {
	var texts []string
	for _, p := range d {
		if !p.Placeholder || slices.Contains(labels, p.Text) {
			texts = append(texts, p.Text)
		}
	}
	return strings.Join(slices.Compact(texts), " ")
}

// has reports whether the label is a whole piece or stands between its commas, and names whether it is there at all.
func (d display) has(label string) bool {
	return slices.ContainsFunc(d, func(p piece) bool { return p.Text == label || slices.Contains(strings.Split(p.Text, ", "), label) })
}

func (d display) names(label string) bool { return hasPhrase(d.text(label), label) }

func (d display) hasTypedText() bool {
	return slices.ContainsFunc(d, func(p piece) bool { return p.Typed })
}

func (d display) namesAll(labels []string) bool {
	return !slices.ContainsFunc(labels, func(label string) bool { return !d.names(label) })
}

// drawsAlike reports whether one of the labels has the look of p.
func (d display) drawsAlike(p piece, labels []string) bool {
	return slices.ContainsFunc(d, func(other piece) bool { return other.Look == p.Look && slices.Contains(labels, other.Text) })
}

// surplus returns the tags, earlier ones or other options', that are there beside those with the labels.
func (l *chooser) surplus(shown display, labels []string) (tags []string) {
	if !l.multiple && !l.accumulates {
		return nil
	}
	for _, p := range shown {
		isChoice := p.isTag() && p.Look != "" && (l.before.has(p.Text) || l.offered[p.Text])
		if isChoice && !slices.Contains(labels, p.Text) && (len(labels) == 0 && l.multiple || shown.drawsAlike(p, labels)) {
			tags = append(tags, p.Text)
		}
	}
	return tags
}

func (l *chooser) check(ctx context.Context, labels []string) error {
	var shown display
	if found, err := l.reread(ctx, l.control, "shownChoiceOf", &shown); !found {
		return err
	}
	text := shown.text(labels...)
	kept := l.surplus(shown, labels)
	if l.multiple && !l.cleared {
		kept = append(kept, without(l.marked, labels)...)
	}
	switch {
	case len(kept) > 0:
		return fault.New(fault.NoEffect, "%s keeps %q chosen: it shows %q", l.element, l.echo(kept[0], false), l.echo(text, false)).
			WithHint("name it among the values too, or `click` what removes it")
	case l.showsOtherChoice(shown, labels):
		return l.choiceUndone(l.control, text)
	case shown.namesAll(labels):
		l.record(l.element, l.echo(text, false), false)
	case l.multiple && len(without(labels, l.marked)) == 0: // Only its list tells.
		l.record(l.element, l.echo(strings.Join(labels, ", "), false), false)
	case l.showsShortForm(shown, labels):
		l.record(l.element, l.echo(text, false), true)
	default:
		return l.choiceUndone(l.control, text)
	}
	return nil
}

func (l *chooser) showsOtherChoice(shown display, labels []string) bool {
	if len(labels) == 0 {
		return slices.Equal(shown, l.before) && (shown.text() != "" || l.cleared)
	}
	for rival := range l.offered {
		// A field may hold a label as a mere query, beside the old choice.
		if shown.has(rival) && !hasPhrase(strings.Join(labels, " "), rival) && (!shown.namesAll(labels) || l.before.has(rival)) {
			return true
		}
	}
	return false
}

// showsShortForm reports whether a control that lacks the labels has an abbreviation of one, or a count of several.
func (l *chooser) showsShortForm(shown display, labels []string) bool {
	text, changed := shown.text(labels...), !slices.Equal(shown, l.before)
	if l.multiple {
		return changed && strings.ContainsAny(text, "123456789") && len(l.marked) == 0
	}
	return len(labels) == 1 && text != "" && !l.before.has(labels[0]) && (changed || hasPhrase(labels[0], text))
}

func without(labels, others []string) []string {
	return slices.DeleteFunc(slices.Clone(labels), func(label string) bool { return slices.Contains(others, label) })
}

// hasPhrase reports whether the words of phrase occur in text, whole and in order.
func hasPhrase(text, phrase string) bool {
	spaced := func(s string) string {
		return " " + strings.Join(strings.Fields(strings.ToLower(strings.ReplaceAll(s, ",", " "))), " ") + " "
	}
	return strings.Contains(spaced(text), spaced(phrase))
}
