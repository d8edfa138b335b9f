package trace

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

const mixed = `{"traceEvents":[
{"name":"FrameCommittedInBrowser","pid":1,"keep":true,"args":{"data":{"frame":"inner","parent":"child","processId":12}}},
{"name":"FrameCommittedInBrowser","pid":1,"keep":true,"args":{"data":{"frame":"child","parent":"main","processId":11}}},
{"name":"FrameCommittedInBrowser","pid":1,"args":{"data":{"frame":"other","processId":20}}},
{"name":"TracingStartedInBrowser","pid":1,"keep":true,"args":{"data":{"frames":[{"frame":"main","processId":10,"url":"http://a/?k=\u0022secret"}]}}},
{"name":"ResourceWillSendRequest","pid":1,"args":{"data":{"requestId":"7"}}},
{"name":"thread_name","pid":1,"keep":true},
{"name":"thread_name","pid":20},
{"name":"Paint","pid":10,"keep":true},{"name":"Paint","pid":12,"keep":true},{"name":"Paint","pid":20}
],"metadata":{"command_line":"chrome"}}`

func TestFilterKeepsOneTabsEvents(t *testing.T) {
	var out strings.Builder
	mask := strings.NewReplacer("secret", "***").Replace
	count, err := filter(&out, strings.NewReader(mixed), "main", mask)
	kept := gjson.Get(out.String(), "traceEvents.#(keep==true)#").Array()
	if err != nil || count != 6 || len(kept) != count || !gjson.Valid(out.String()) || strings.Contains(out.String(), "secret") || strings.Contains(out.String(), "chrome") {
		t.Errorf("%d events, %v:\n%s", count, err, &out)
	}
	if _, err := filter(&out, strings.NewReader(mixed[:strings.Index(mixed, "},\n{\"name\":\"thread")+1]), "main", mask); err == nil {
		t.Error("a trace that breaks off passed for whole")
	}
}
