package intercept

import (
	"cmp"
	"crypto/rand"
	_ "embed"
	"fmt"
	"strings"

	"github.com/vera-browser/vera-browser/cdpclient"
	"github.com/vera-browser/vera-browser/internal/egress"
	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/page"
)

var (
	//go:embed js/webrtc.js
	webRTCSource string
	//go:embed js/sockets.js
	socketsSource string
)

const (
	askBinding     = "__veraAskSocket"
	answerFunction = "__veraAnswerSocket"
)

// fenceInPage covers, from inside the page, what neither the proxy nor Fetch sees.
func (f *fence) fenceInPage(target *page.Target) {
	run := func(source, call string) {
		script := "(() => {" + source + "\n" + call + "})()"
		if target.Type == page.WorkerTarget {
			target.Session.Go(f.life, "Runtime.evaluate", cdpclient.Params{"expression": script, "silent": true})
		} else {
			target.Setup("Page.addScriptToEvaluateOnNewDocument", cdpclient.Params{"source": script, "runImmediately": target.Tab.Opener() != nil})
		}
	}
	// A Chrome that we launch has a flag for this, which holds only behind a proxy.
	if target.Type != page.WorkerTarget && (f.proxy == nil || !target.Context.Conn().Link().Launched()) {
		run(webRTCSource, "fenceWebRTC()")
	}
	if f.proxy != nil {
		return
	}
	secret := rand.Text() // The page can call the function that takes our answers, but cannot know this.
	cdpclient.On(target.Session, "Runtime.bindingCalled", func(call *bindingCall) {
		if call.Name == askBinding {
			go f.judgeSocket(target, call, secret)
		}
	})
	target.Session.Go(f.life, "Runtime.addBinding", cdpclient.Params{"name": askBinding})
	run(socketsSource, fmt.Sprintf("fenceSockets(%q, %q, %q)", askBinding, answerFunction, secret))
}

type bindingCall struct {
	Name, Payload      string
	ExecutionContextID int
}

func (f *fence) judgeSocket(target *page.Target, call *bindingCall, secret string) {
	id, address, _ := strings.Cut(call.Payload, " ")
	var refusal error
	switch host, ok := egress.HostOf(address); {
	case !ok:
		refusal = fault.New(fault.Blocked, "its URL has no valid host")
	case host.IsLocal(): // It would reach the browser's own machine.
		refusal = fault.New(fault.Blocked, "localhost carries no WebSockets on the browser's network")
	default:
		refusal = cmp.Or(f.gate.Admit(host, func() bool { return f.isOwnTarget(target) }), f.gate.Check(f.life, host))
	}
	if refusal != nil && f.config.OnRefusedSocket != nil {
		f.config.OnRefusedSocket(target, address, refusal)
	}
	target.Session.Go(f.life, "Runtime.callFunctionOn", cdpclient.Params{
		"executionContextId": call.ExecutionContextID, "silent": true,
		"functionDeclaration": "function (secret, id, permitted) { 'use strict'; " + answerFunction + "(secret, id, permitted) }",
		"arguments":           []cdpclient.Params{{"value": secret}, {"value": id}, {"value": refusal == nil}},
	})
}
