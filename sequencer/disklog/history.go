package disklog

import (
	"cmp"
	"errors"
	"slices"
)

// history accounts for every offset before the tail while the log opens. The offsets of a missing or damaged
// segment lead to its error, so that they fail a Read while the rest stay readable.
type history struct {
	dir      directory
	segments []sealed
	previous sealed // the last one that can be read
	lost     error  // the first damage since then
}

func loadHistory(dir directory, numbers []segmentNumber, tail *preamble) ([]sealed, error) {
	cut, err := dir.pruned()
	if err != nil {
		return nil, err
	}
	h := history{dir: dir, previous: cut.standIn()}
	h.segments = append(h.segments, h.previous)
	for _, number := range numbers {
		if number < cut.Kept {
			continue // a prune was interrupted
		}
		h.reach(number)
		s, err := loadSealed(dir, number, len(tail.Streams))
		if _, damaged := errors.AsType[*DamageError](err); damaged {
			h.lost = cmp.Or(h.lost, err)
			continue
		}
		if err != nil {
			return nil, err
		}
		h.bridgeTo(s.spans)
		h.segments, h.previous, h.lost = append(h.segments, s), s, nil
	}
	h.reach(tail.Number)
	starts := make([]span, len(tail.Streams))
	for id, s := range tail.Streams {
		starts[id].first = s.First
	}
	h.bridgeTo(starts)
	return h.segments, nil
}

func (h *history) reach(number segmentNumber) {
	if wanted := h.previous.number + 1; number != wanted && h.lost == nil {
		h.lost = &DamageError{File: h.dir.segmentPath(wanted), Reason: reasonMissing}
	}
}

// bridgeTo adds a stand-in for any offsets between the previous segment and the next.
func (h *history) bridgeTo(next []span) {
	gap := sealed{spans: make([]span, len(next)), err: h.lost}
	for id := range next {
		gap.spans[id] = span{h.previous.span(streamID(id)).end, next[id].first}
	}
	if !slices.ContainsFunc(gap.spans, func(s span) bool { return s.first != s.end }) {
		return
	}
	if gap.err == nil {
		gap.err = &DamageError{File: h.dir.segmentPath(h.previous.number), Reason: "it does not end where the next segment starts"}
	}
	h.segments = append(h.segments, gap)
}
