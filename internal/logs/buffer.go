package logs

import "slices"

// Each tab keeps this many messages and this many requests, in at most this much memory for each.
const (
	mostEntries = 2000
	mostBytes   = 3 << 20
)

type entry interface {
	size() int
	isProblem() bool
}

// buffer drops its oldest entries when full, but problems last: a flood must not hide its cause.
type buffer[T entry] struct {
	entries []T
	bytes   int // an estimate between two trims
	dropped int
}

// add returns the entries that had to go.
func (b *buffer[T]) add(added T) (gone []T) {
	b.entries = append(b.entries, added)
	b.bytes += added.size()
	if len(b.entries) <= mostEntries && b.bytes <= mostBytes {
		return nil
	}
	var problems, others usage
	for _, e := range b.entries {
		usageOf(e, &problems, &others).change(1, e.size())
	}
	// A tenth goes at once, so that a flood costs constant time an entry.
	b.entries = slices.DeleteFunc(b.entries, func(e T) bool {
		own := usageOf(e, &problems, &others)
		total := usage{problems.count + others.count, problems.bytes + others.bytes}
		if !total.exceeds(90) || !own.exceeds(45) {
			return false
		}
		own.change(-1, e.size())
		gone = append(gone, e)
		return true
	})
	b.bytes = problems.bytes + others.bytes
	b.dropped += len(gone)
	return gone
}

type usage struct{ count, bytes int }

func usageOf(e entry, problems, others *usage) *usage {
	if e.isProblem() {
		return problems
	}
	return others
}

func (u *usage) change(sign, bytes int) { u.count, u.bytes = u.count+sign, u.bytes+sign*bytes }

func (u *usage) exceeds(percent int) bool {
	return u.count > mostEntries*percent/100 || u.bytes > mostBytes*percent/100
}
