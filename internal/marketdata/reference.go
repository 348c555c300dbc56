package marketdata

import (
	"cmp"
	"slices"

	"fixvenue/session"
	"fixvenue/spec/fix"
)

func (d *Desk) lacks(symbol []byte) bool {
	_, listed := d.source.Instrument(string(symbol))
	return !listed
}

// list answers a request for one instrument's terms, or for all.
func (d *Desk) list(q *fix.Query) []session.Message {
	var instruments []session.Instrument
	if len(q.Symbols) == 0 {
		instruments = d.source.Market().Instruments
	} else if in, listed := d.source.Instrument(string(q.Symbols[0])); listed {
		instruments = append(instruments, in)
	}
	found := make([]fix.Instrument, len(instruments))
	for i, in := range instruments {
		found[i] = fix.Instrument{Symbol: in.Symbol, Tick: in.Tick, Lot: in.Lot}
	}
	messages := make([]session.Message, q.Parts(len(found)))
	for part := range messages {
		messages[part] = func(e *fix.Encoder, dst []byte, seq uint64) []byte {
			return e.AppendInstruments(dst, seq, q, found, part)
		}
	}
	return messages
}

// stateKey is a symbol, or empty for the venue. A later subscription to it replaces an earlier one.
type stateKey string

// tellState answers a SecurityStatusRequest or a TradingSessionStatusRequest.
func (s *Subscriber) tellState(q *fix.Query) ([]session.Message, fix.QueryFault) {
	var key stateKey
	if len(q.Symbols) > 0 {
		key = stateKey(q.Symbols[0])
	}
	switch q.Subscription {
	case fix.Unsubscribe:
		if s.states[key] == nil {
			return nil, fix.UnknownQueryID
		}
		delete(s.states, key)
		return nil, 0
	case fix.Subscribe:
		// This comes before the state is read, so that no change can fall between.
		s.desk.mu.Lock()
		s.desk.subscribers[s] = struct{}{}
		s.desk.mu.Unlock()
	}
	status := s.desk.status(string(q.ID), key)
	if q.Subscription == fix.Subscribe {
		s.states[key] = &status
	}
	return []session.Message{statusMessage(status)}, 0
}

func (d *Desk) status(id string, key stateKey) fix.Status {
	if key == "" {
		return fix.Status{ID: id, State: d.source.State()}
	}
	in, _ := d.source.Instrument(string(key))
	return fix.Status{ID: id, Symbol: in.Symbol, State: in.State, Reason: in.Reason, Time: in.Since}
}

// changedStates tells of each state that is not as it was last told.
func (s *Subscriber) changedStates() (messages []session.Message) {
	s.desk.mu.Lock()
	look := s.statesChanged
	s.statesChanged = false
	s.desk.mu.Unlock()
	if !look {
		return nil
	}
	var changed []fix.Status
	for key, told := range s.states {
		if now := s.desk.status(told.ID, key); now != *told {
			*told, now.Unsolicited = now, true
			changed = append(changed, now)
		}
	}
	slices.SortFunc(changed, func(a, b fix.Status) int { return cmp.Compare(a.Symbol, b.Symbol) })
	for _, status := range changed {
		messages = append(messages, statusMessage(status))
	}
	return messages
}

func statusMessage(status fix.Status) session.Message {
	return func(e *fix.Encoder, dst []byte, seq uint64) []byte {
		if status.Symbol == "" {
			return e.AppendSessionStatus(dst, seq, status)
		}
		return e.AppendSecurityStatus(dst, seq, status)
	}
}
