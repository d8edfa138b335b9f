package actions_test

import (
	"strings"
	"testing"

	"github.com/vera-browser/vera-browser/actions"
	"github.com/vera-browser/vera-browser/internal/fault"
)

func TestFillingABlockSparesTheRestOfItsDocument(t *testing.T) {
	t.Parallel()
	s, _ := openPage(t, `<div id=blocks tabindex=-1><h2 id=head contenteditable>Old</h2><p id=blank contenteditable></p><p id=greedy contenteditable>Mine</p>
		<p id=line contenteditable onbeforeinput="textContent = event.data.replace('\n', ''); return false"></p></div><script>
		blocks.onkeydown = ({target, key}) => {
			if (key == 'a' && (target == greedy || String(getSelection()) == target.textContent)) blocks.focus();
			if (target == blocks) blocks.remove();
		}</script>`)
	if outline := must(s.Snapshot(t.Context(), actions.SnapshotInput{}))(t).String(); !strings.Contains(outline, `heading "Old" [level=2] [editable] [ref=`) {
		t.Errorf("the heading cannot be used:\n%s", outline)
	}
	must(s.SelectText(t.Context(), actions.ElementInput{Target: "#head"}))(t)
	fillIn(t, s, "#head", "")
	fillIn(t, s, "#blank", "New")
	_, err := s.Fill(t.Context(), actions.FillInput{Target: "#greedy", Text: ""})
	failsWith(t, err, fault.NoEffect, "selected more than that")
	_, err = s.Fill(t.Context(), actions.FillInput{Target: "#line", Text: "two\nlines"})
	failsWith(t, err, fault.NoEffect, `it holds "twolines"`)
	holds(t, s, "[head, blank, greedy].map(block => block.textContent)", []string{"", "New", "Mine"})
}

func TestAnEditorThatSelectsABlockFirst(t *testing.T) {
	t.Parallel()
	s, _ := openPage(t, `<div id=box contenteditable><p>One<p>Two</div>
		<script>box.onkeydown = e => { if (e.key == 'a' && getSelection().isCollapsed) { getSelection().selectAllChildren(box.firstChild); return false } }</script>`)
	fillIn(t, s, "#box", "New")
	holds(t, s, "box.textContent", "New")
}

func TestAnEditorThatLearnsOfDeletionsFromKeys(t *testing.T) {
	t.Parallel()
	s, _ := openPage(t, `<div id=box contenteditable><p>One<p>Two</div><script>model = ['One', 'Two'];
		box.onkeydown = e => { if (e.key == 'Delete') model = [''] }; box.oninput = () => model[0] = box.textContent</script>`)
	fillIn(t, s, "#box", "New")
	holds(t, s, "model", []string{"New"})
}

func TestTypingInATerminal(t *testing.T) {
	t.Parallel()
	s, _ := openPage(t, `<textarea style="opacity:0" onkeydown="heard += event.key; return false"></textarea><script>heard = ''</script>`)
	must(s.Type(t.Context(), actions.TypeInput{Target: "textarea", Text: "ls"}))(t)
	holds(t, s, "heard", "ls")
}

func TestAnEditorThatKeepsLinesOnlyFromAPaste(t *testing.T) {
	t.Parallel()
	s, _ := openPage(t, `<div class=ve-ce-surface><div id=box contenteditable>Old</div></div><script>
		box.oninput = () => model = box.innerText.split('\n')[0];
		box.onpaste = e => { box.innerText = model = e.clipboardData.getData('text/plain'); return false }</script>`)
	fillIn(t, s, "#box", "One\nTwo")
	holds(t, s, "model", "One\nTwo")
}
