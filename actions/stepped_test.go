package actions_test

import (
	"testing"

	"github.com/vera-browser/vera-browser/actions"
	"github.com/vera-browser/vera-browser/internal/fault"
)

func TestSlidersHearTheEndOfTheGesture(t *testing.T) {
	t.Parallel()
	s, _ := openPage(t, `<input id=late type=range onkeyup="kept = value"><input id=native type=range step=5 onchange="changes.push(value)">
		<input id=deaf type=range onkeydown="return false">
		<div id=wrapper role=slider aria-valuenow=1 onkeydown="if (event.key == 'ArrowRight') ariaValueNow++"><p tabindex=0>o</div><script>changes = []</script>`)
	for _, pair := range [][2]string{{"#late", "0"}, {"#late", "100"}, {"#native", "35"}, {"#native", "35"}, {"#deaf", "7"}, {"#wrapper", "4"}} {
		fillIn(t, s, pair[0], pair[1])
	}
	holds(t, s, "[kept, changes.join(), deaf.value, wrapper.ariaValueNow]", []string{"100", "35", "7", "4"})
}

func TestRangesThatAreRedrawnOrSentOff(t *testing.T) {
	t.Parallel()
	s, _ := openPage(t, `<p oninput="event.target.setAttribute('value', event.target.value); innerHTML += ''"><input id=redrawn type=range></p>
		<form><input name=sent type=range onchange="form.submit()"></form>`)
	fillIn(t, s, "#redrawn", "20")
	holds(t, s, "redrawn.value", "20")
	reports(t, fillIn(t, s, "[name=sent]", "70"), "navigated", "sent=70")
}

func TestDatesAndTimesInParts(t *testing.T) {
	s := openWidgets(t, "pickers")
	const born, alarm = "role=group[name=Born]", "role=group[name=Alarm]"
	fillIn(t, s, born, "2031-02-09")
	for _, unfit := range []string{"2031-02-31", "9.2.2031", "17:45"} {
		_, err := s.Fill(t.Context(), actions.FillInput{Target: born, Text: unfit})
		failsWith(t, err, fault.NotActionable, "such as 2031-03-09")
	}
	holds(t, s, "picked.born", "2031-02-09")
	for _, at := range []string{"17:05", "00:30", "12:00"} {
		must(s.Form(t.Context(), formOf(alarm, at)))(t)
		holds(t, s, "picked.alarm", at)
	}
}
