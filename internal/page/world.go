package page

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/mafredri/cdp/protocol/dom"
	"github.com/mafredri/cdp/protocol/runtime"

	"github.com/vera-browser/vera-browser/cdpclient"
	"github.com/vera-browser/vera-browser/internal/fault"
)

const worldName = "vera-browser"

// ErrDocumentGone fails a call whose document was replaced or removed. Callers that wait try again.
var ErrDocumentGone error = &fault.Error{
	Code: fault.Failed, Message: "the page navigated or the frame was removed meanwhile", Hint: "look at the page and try again",
}

// world is a JavaScript context of one document: the page's own, or our isolated one.
type world struct {
	session  *cdpclient.Session
	id       int
	uniqueID string // unlike id, never reused by another process

	mu        sync.Mutex // guards installed, and keeps a call behind the scripts that it needs
	installed map[*Script]bool
}

func (f *Frame) isolatedWorld(ctx context.Context) (*world, error) {
	current := func() *world { return read(f.tab.context, func() *world { return f.isolated }) }
	if w := current(); w != nil {
		return w, nil
	}
	// The world is announced before the reply.
	err := f.Session().Go(ctx, "Page.createIsolatedWorld", cdpclient.Params{"frameId": f.ID(), "worldName": worldName}).Wait(ctx, nil)
	if w := current(); w != nil {
		return w, nil
	}
	if _, refused := errors.AsType[*cdpclient.ProtocolError](err); err == nil || refused {
		return nil, ErrDocumentGone
	}
	return nil, documentError(err)
}

func (f *Frame) pageWorld(ctx context.Context) (w *world, err error) {
	if w = read(f.tab.context, func() *world { return f.page }); w != nil {
		return w, nil
	}
	// Chrome makes a blank frame's own world on demand, along with ours.
	if _, err := f.isolatedWorld(ctx); err != nil {
		return nil, err
	}
	if err = f.tab.await(ctx, func() bool { w = f.page; return w != nil || f.detached }); err == nil && w == nil {
		err = ErrDocumentGone
	}
	return w, err
}

// documentError recognises a lost document. The protocol has one code for all its errors, so only the text tells.
func documentError(err error) error {
	refusal, refused := errors.AsType[*cdpclient.ProtocolError](err)
	if errors.Is(err, cdpclient.ErrDetached) || refused && slices.ContainsFunc([]string{
		"Cannot find context", "uniqueContextId not found", "Execution context was destroyed", "navigated or closed",
		"Could not find object", "same JavaScript world", "does not belong to the document", "Session with given id not found",
	}, func(text string) bool { return strings.Contains(refusal.Message, text) }) {
		return ErrDocumentGone
	}
	return err
}

// Object is a remote object of a frame's isolated world. As an argument of Call it arrives as the object itself.
type Object string

// Release lets the browser free the object.
func (f *Frame) Release(object Object) {
	f.Session().Go(context.Background(), "Runtime.releaseObject", cdpclient.Params{"objectId": object})
}

// NodeID returns the protocol's backendNodeId of a DOM node.
func (f *Frame) NodeID(ctx context.Context, node Object) (dom.BackendNodeID, error) {
	described, err := f.describeNode(ctx, node)
	return described.BackendNodeID, err
}

// Node returns the DOM node with that backendNodeId, in the isolated world.
func (f *Frame) Node(ctx context.Context, id dom.BackendNodeID) (Object, error) {
	w, err := f.isolatedWorld(ctx)
	if err != nil {
		return "", err
	}
	return w.resolve(ctx, id)
}

// ContentFrame returns the frame that an iframe element of f shows, or nil where it has none yet.
func (f *Frame) ContentFrame(ctx context.Context, iframe Object) (*Frame, error) {
	described, err := f.describeNode(ctx, iframe)
	if err != nil || described.FrameID == nil || string(*described.FrameID) == f.ID() {
		return nil, err
	}
	return f.tab.Frame(string(*described.FrameID)), nil
}

// Owner returns the frame's iframe element, in its parent's isolated world.
func (f *Frame) Owner(ctx context.Context) (Object, error) {
	var owner dom.GetFrameOwnerReply
	err := f.parent.Session().Go(ctx, "DOM.getFrameOwner", cdpclient.Params{"frameId": f.ID()}).Wait(ctx, &owner)
	if _, refused := errors.AsType[*cdpclient.ProtocolError](err); refused {
		return "", ErrDocumentGone
	} else if err != nil {
		return "", documentError(err)
	}
	return f.parent.Node(ctx, owner.BackendNodeID)
}

func (f *Frame) describeNode(ctx context.Context, node Object) (dom.Node, error) {
	reply, err := f.Session().CDP().DOM.DescribeNode(ctx, dom.NewDescribeNodeArgs().SetObjectID(runtime.RemoteObjectID(node)))
	if err != nil {
		return dom.Node{}, documentError(err)
	}
	return reply.Node, nil
}

func (w *world) resolve(ctx context.Context, id dom.BackendNodeID) (Object, error) {
	args := dom.NewResolveNodeArgs().SetBackendNodeID(id).SetExecutionContextID(runtime.ExecutionContextID(w.id))
	reply, err := w.session.CDP().DOM.ResolveNode(ctx, args)
	if err != nil {
		return "", documentError(err)
	}
	if reply.Object.ObjectID == nil {
		return "", ErrDocumentGone
	}
	return Object(*reply.Object.ObjectID), nil
}
