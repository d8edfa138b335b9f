package transfer

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/page"
)

const hopeCheck = 200 * time.Millisecond

// Claim takes a tab's next download to a destination.
type Claim struct {
	tab         *page.Tab
	destination Destination
	download    *download
}

// Expect claims the tab's next download. The claim must be released.
func Expect(tab *page.Tab, destination Destination) *Claim {
	s, claim := stateOf(tab), &Claim{tab: tab, destination: destination}
	s.update(func() {
		if s.claims == nil {
			s.claims = map[*page.Tab]*Claim{}
		}
		s.claims[tab] = claim
	})
	s.startReader()
	return claim
}

// Release gives up the claim, and its download unless that is over.
func (c *Claim) Release() {
	s := stateOf(c.tab)
	s.update(func() {
		if delete(s.claims, c.tab); c.download != nil && c.download.Pending {
			c.download.refuse(fault.New(fault.Cancelled, "the command ended first"))
		}
	})
}

// Began waits until the download has begun, or until hopeless, which is asked now and then, says that it will not.
func (c *Claim) Began(ctx context.Context, hopeless func() bool) (bool, error) {
	for {
		turn, cancel := context.WithTimeout(ctx, hopeCheck)
		err := stateOf(c.tab).await(turn, c.tab.Context().Conn(), func() bool { return c.download != nil })
		cancel()
		if err == nil {
			return true, nil
		}
		if err := cmp.Or(ctx.Err(), c.tab.Err()); err != nil || hopeless() {
			return false, err
		}
	}
}

// Saved waits until the download that has begun is on the caller's disk.
func (c *Claim) Saved(ctx context.Context) (saved Download, err error) {
	err = stateOf(c.tab).await(ctx, c.tab.Context().Conn(), func() bool {
		saved = c.download.Download
		return !saved.Pending
	})
	if err != nil {
		return saved, fmt.Errorf("downloading %s, %d bytes so far: %w", saved.Name, saved.Bytes, err)
	}
	if saved.Err != nil {
		return saved, fmt.Errorf("cannot download %s: %w", saved.Name, saved.Err)
	}
	return saved, nil
}

// FollowLink has a frame download a URL that only it can read, such as a blob's.
func FollowLink(ctx context.Context, frame *page.Frame, url string) error {
	return frame.Call(ctx, script, "downloadLink", nil, url, "")
}
