package audit

import (
	"context"
	"slices"

	"fixvenue/internal/audit/message"
	"fixvenue/internal/audit/store"
	"fixvenue/spec/fix"
	"fixvenue/spec/record"
)

// Search is a search of the journal's FIX messages.
type Search struct {
	Scope
	Words    message.Words
	IDs      []string // any of them, as a ClOrdID, an OrigClOrdID or an OrderID
	Backward bool     // newest first
	Follow   bool     // then wait for more, until the context ends
	Limit    int      // zero for none
}

// Tally is how a search ended.
type Tally struct {
	Found int
	More  bool // it stopped at its limit, and there are others
}

// Messages calls found with each message that matches, in the journal's order. A message is valid only during the call.
func (r Records) Messages(ctx context.Context, search Search, found func(*message.Message) error) (tally Tally, err error) {
	filter, err := search.Words.Filter()
	if err != nil {
		return tally, Mistake(err.Error())
	}
	firms, err := r.firmsFor(ctx, search.Scope)
	if err != nil {
		return tally, err
	}
	q := r.query(search.Scope)
	if q.IDs, q.Backward, q.Follow = search.IDs, search.Backward, search.Follow; len(q.IDs) == 0 {
		q.IDs = filter.IDs()
	}
	split := splitter{backward: search.Backward}
	each := func(m *message.Message) error {
		if !filter.Picks(m) || len(search.IDs) > 0 && !mentions(m.Raw, search.IDs...) {
			return nil
		}
		if tally.More = search.Limit > 0 && tally.Found == search.Limit; tally.More {
			return store.Stop
		}
		tally.Found++
		return found(m)
	}
	err = r.Store.Entries(ctx, q, func(e *store.Entry) error {
		if firm := firms.of(e); search.hasFirm(firm) && !e.Again {
			return split.each(e, firm, each)
		}
		return nil
	})
	return tally, err
}

func mentions(raw []byte, ids ...string) bool {
	for tag, value := range fix.Fields(raw) {
		if (tag == message.ClOrdID || tag == message.OrigClOrdID || tag == message.OrderID) && slices.Contains(ids, string(value)) {
			return true
		}
	}
	return false
}

// splitter turns entries into the messages that they hold.
type splitter struct {
	backward bool
	raws     [][]byte
	message  message.Message
}

func (s *splitter) each(e *store.Entry, firm string, found func(*message.Message) error) error {
	m := &s.message
	m.Time, m.Session, m.Firm, m.Direction, m.Note = e.Time, e.Session, firm, message.In, ""
	s.raws = s.raws[:0]
	switch e.Kind {
	case record.Garbled:
		m.Note = message.Garbled
		fallthrough
	case record.Received, record.Taken:
		s.raws = append(s.raws, e.Data)
	case record.Resent:
		m.Note = message.Resent
		fallthrough
	case record.Sent:
		m.Direction = message.Out
		for rest := e.Data; len(rest) > 0; {
			m.Raw, rest = fix.Split(rest)
			s.raws = append(s.raws, m.Raw)
		}
	}
	if e.Section.Epoch == 0 {
		m.Note = message.Stranger
	}
	if s.backward {
		slices.Reverse(s.raws)
	}
	for _, m.Raw = range s.raws {
		if err := found(m); err != nil {
			return err
		}
	}
	return nil
}
