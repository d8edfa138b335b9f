package lighthouse

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/gorilla/websocket"
	"github.com/tidwall/gjson"

	"github.com/vera-browser/vera-browser/cdpclient"
)

// stallLimit is how long a client that has stopped reading may hold up the browser's connection.
const stallLimit = 10 * time.Second

// message is a CDP call, reply or event.
type message struct {
	ID      int64           `json:"id,omitempty"`
	Session string          `json:"sessionId,omitempty"`
	Method  string          `json:"method,omitempty"`
	Params  json.RawMessage `json:"params,omitempty"`
	Result  json.RawMessage `json:"result,omitempty"`
	Error   *refusal        `json:"error,omitempty"`
}

type refusal struct {
	Code    int64  `json:"code"`
	Message string `json:"message"`
}

// bridge plays a browser that has one tab. It answers the browser's own calls itself, and passes on
// those for the tab, its frames and its workers.
type bridge struct {
	socket *websocket.Conn
	tabID  string
	// root is a browser session of the bridge's own; all that the client attaches ends with it.
	root *cdpclient.Session

	writing sync.Mutex // guards writes to socket

	mu       sync.Mutex // guards the rest
	sessions map[string]*cdpclient.Session
	targets  map[string]bool
}

// serveBridge returns when the client has left or ctx has ended.
func serveBridge(ctx context.Context, socket *websocket.Conn, conn *cdpclient.Conn, tabID string) {
	defer socket.Close()
	defer context.AfterFunc(ctx, func() { _ = socket.Close() })()
	var attached struct{ SessionID string }
	if conn.Browser().Go(ctx, "Target.attachToBrowserTarget", nil).Wait(ctx, &attached) != nil {
		return
	}
	defer conn.Browser().Go(context.WithoutCancel(ctx), "Target.detachFromTarget", cdpclient.Params{"sessionId": attached.SessionID})
	b := &bridge{
		socket: socket, tabID: tabID, root: conn.Session(attached.SessionID),
		sessions: map[string]*cdpclient.Session{}, targets: map[string]bool{tabID: true},
	}
	if b.root == nil {
		return
	}
	b.relayEvents(b.root, "")
	for {
		var call message
		if socket.ReadJSON(&call) != nil {
			return
		}
		b.handle(ctx, call)
	}
}

func (b *bridge) handle(ctx context.Context, call message) {
	b.mu.Lock()
	session, isOwn := b.sessions[call.Session]
	verdict := judge(call, func(id string) bool { return b.targets[id] || b.sessions[id] != nil })
	b.mu.Unlock()
	if call.Session == "" {
		session, isOwn = b.root, true
	}
	switch {
	case !isOwn || verdict == refuse:
		b.reply(call, nil, errors.New("this bridge leads to one tab, and does not pass on "+call.Method))
	case verdict == ignore:
		b.reply(call, json.RawMessage(`{"browserContextIds":[]}`), nil)
	case call.Method == "Target.createTarget":
		b.handOverTab(ctx, call)
	case call.Method == "Target.closeTarget":
		b.takeBackTab(ctx, call)
	default:
		var params any
		if call.Params != nil {
			params = call.Params
		}
		session.Then(ctx, call.Method, params, func(result json.RawMessage, err error) { b.reply(call, result, err) })
	}
}

// handOverTab presents our tab, which the rules already guard, as the new one that the client asks for.
func (b *bridge) handOverTab(ctx context.Context, call message) {
	b.root.Then(ctx, "Target.attachToTarget", cdpclient.Params{"targetId": b.tabID, "flatten": true}, func(_ json.RawMessage, err error) {
		result, _ := json.Marshal(cdpclient.Params{"targetId": b.tabID})
		b.reply(call, result, err)
	})
}

// takeBackTab ends the client's sessions, which is how it learns that a tab has closed. Closing is left to the tab's owner.
func (b *bridge) takeBackTab(ctx context.Context, call message) {
	b.mu.Lock()
	ids := slices.Collect(maps.Keys(b.sessions))
	b.mu.Unlock()
	for _, id := range ids {
		b.root.Go(ctx, "Target.detachFromTarget", cdpclient.Params{"sessionId": id})
	}
	b.reply(call, json.RawMessage(`{"success":true}`), nil)
}

// relayEvents passes a session's events on under the given id, and those of each session attached through it.
func (b *bridge) relayEvents(session *cdpclient.Session, id string) {
	session.OnEvery(func(method string, params json.RawMessage) {
		if method == "Target.attachedToTarget" {
			if child := session.Conn().Session(gjson.GetBytes(params, "sessionId").Str); child != nil {
				b.mu.Lock()
				b.sessions[child.ID()] = child
				b.targets[gjson.GetBytes(params, "targetInfo.targetId").Str] = true
				b.mu.Unlock()
				b.relayEvents(child, child.ID())
			}
		}
		b.send(message{Session: id, Method: method, Params: params})
	})
}

func (b *bridge) reply(call message, result json.RawMessage, err error) {
	answer := message{ID: call.ID, Session: call.Session, Result: result}
	if cause, ok := errors.AsType[*cdpclient.ProtocolError](err); ok {
		answer.Result, answer.Error = nil, &refusal{cause.Code, cause.Message}
	} else if err != nil {
		const serverError = -32000
		answer.Result, answer.Error = nil, &refusal{serverError, err.Error()}
		if errors.Is(err, cdpclient.ErrDetached) {
			answer.Error.Message = "Target closed" // Lighthouse takes any other words for a frame that has gone as fatal.
		}
	}
	b.send(answer)
}

func (b *bridge) send(m message) {
	b.writing.Lock()
	defer b.writing.Unlock()
	_ = b.socket.SetWriteDeadline(time.Now().Add(stallLimit))
	if b.socket.WriteJSON(m) != nil {
		_ = b.socket.Close()
	}
}
