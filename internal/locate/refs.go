package locate

import (
	"maps"
	"slices"
	"sync"

	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/page"
)

// refTable maps each document's own ids to refs, which count up through the whole session.
// Documents can then be read at once, and no ref is given twice.
type refTable struct {
	mu        sync.Mutex // guards all below
	last      int
	documents map[string]*document
}

type document struct {
	frame *page.Frame
	epoch int   // the frame's Document() when it showed this one
	refs  []int // by id, less one; ascending
}

func (d *document) gone() bool {
	return d.frame.Detached() || d.frame.Document() != d.epoch || d.frame.Tab().Err() != nil
}

func tableOf(tab *page.Tab) *refTable { return page.State[refTable](tab.Context()) }

// RefOf returns the number of the ref for an id that a page script gave in the document doc.
func RefOf(frame *page.Frame, doc string, id int) int {
	table := tableOf(frame.Tab())
	table.mu.Lock()
	defer table.mu.Unlock()
	d := table.documents[doc]
	if d == nil {
		if table.documents == nil {
			table.documents = map[string]*document{}
		}
		maps.DeleteFunc(table.documents, func(_ string, old *document) bool { return old.gone() })
		d = &document{}
		table.documents[doc] = d
	}
	d.frame, d.epoch = frame, frame.Document()
	for len(d.refs) < id {
		table.last++
		d.refs = append(d.refs, table.last)
	}
	return d.refs[id-1]
}

// elementOfRef returns what is known of a ref without asking the page.
func elementOfRef(tab *page.Tab, ref int) (Element, error) {
	table := tableOf(tab)
	table.mu.Lock()
	defer table.mu.Unlock()
	if ref > table.last {
		return Element{}, fault.New(fault.NotFound, "no snapshot in this session has given the ref e%d", ref).WithHint(takeSnapshot)
	}
	for doc, d := range table.documents {
		index, found := slices.BinarySearch(d.refs, ref)
		if !found || d.gone() {
			continue
		}
		if other := d.frame.Tab(); other != tab {
			return Element{}, fault.New(fault.NotFound, "the ref e%d is in tab %s, not in this one", ref, other.ID()).
				WithHint("add --tab %s, or take a `snapshot` of this tab", other.ID())
		}
		return Element{Frame: d.frame, Info: Info{Doc: doc, ID: index + 1}, ref: ref}, nil
	}
	return Element{}, goneRef(ref, "the page that it was on has been left")
}
