package actions_test

import (
	"strings"
	"testing"

	"github.com/vera-browser/vera-browser/actions"
	"github.com/vera-browser/vera-browser/internal/fault"
)

func TestAClickOnWhatShowsOnlyWithTheFocus(t *testing.T) {
	t.Parallel()
	s, _ := openPage(t, `<style>p { position:absolute; top:-999em } #menu:focus-within { top:50px }</style><input id=field autofocus>
		<p id=menu><button onclick="done = true">Add</button></p><p><button id=never>Never</button></p>`)
	_, err := s.Click(t.Context(), actions.ClickInput{Target: "#never", Common: impatient})
	failsWith(t, err, fault.NotActionable, "outside the viewport")
	holds(t, s, "document.activeElement.id", "field")
	clickOn(t, s, "text=Add")
	holds(t, s, "done", true)
}

func TestAClickSparesTheControlsInItsItem(t *testing.T) {
	t.Parallel()
	s, _ := openPage(t, `<table width=600><tr id=row><td width=200>Ada<td><button id=erase style="width:100%">Delete</button><td width=200></table>
		<ul role=tree><li id=folder role=treeitem>Folder<ul role=group>`+strings.Repeat(`<li role=treeitem id=file>File`, 25)+`</ul></ul>
		<p id=holder style="display:inline-block"><button id=save><em>Save</em></button></p>
		<script>heard = []; onclick = e => heard.push(e.target.closest('[id]').id)</script>`)
	clickOn(t, s, "#row")
	clickOn(t, s, "#folder")
	reports(t, clickOn(t, s, "#holder"), `, on its button "Save"`)
	reports(t, clickOn(t, s, "em"), `clicked button "Save"`)
	holds(t, s, "heard", []string{"row", "folder", "save", "save"})
}
