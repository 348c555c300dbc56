package marketdata

import (
	"slices"

	"fixvenue/spec/fix"
)

// subscription is one symbol of a MarketDataRequest. It is under the desk's lock.
type subscription struct {
	subscriber *Subscriber
	channel    *channel // nil once it has ended
	id         string
	once       bool   // it ends with its snapshot
	next       uint64 // the frame to send next; zero while it waits for a snapshot
	owed       int    // the size of the frames from there on
	alerted    bool
}

// The limits on a session's subscriptions, counting each symbol of each request.
const (
	MaxSubscriptions = 10_000
	MaxPerSymbol     = 8
)

// subscribe carries out a MarketDataRequest whole, or not at all.
func (s *Subscriber) subscribe(q *fix.Query) fix.QueryFault {
	s.desk.mu.Lock()
	defer s.desk.mu.Unlock()
	id, once := string(q.ID), q.Subscription == fix.Snapshot
	_, known := s.requests[id]
	switch {
	case q.Subscription == fix.Unsubscribe && known:
		s.cancel(id)
		return 0
	case q.Subscription == fix.Unsubscribe:
		return fix.UnknownQueryID
	case known && (!once || !s.requests[id][0].once):
		return fix.DuplicateQueryID
	case q.Depth > MaxDepth:
		return fix.UnsupportedDepth
	case s.count+len(q.Symbols) > MaxSubscriptions,
		!once && slices.ContainsFunc(q.Symbols, func(symbol []byte) bool { return s.bySymbol[string(symbol)] >= MaxPerSymbol }):
		return fix.TooManySubscriptions
	}
	v := view{q.Depth, [2]bool{q.Bids, q.Offers}, q.Trades, q.FullRefresh && !once}
	if v.depth == 0 && (once || v.fullRefresh) {
		v.depth = MaxDepth
	}
	for _, symbol := range q.Symbols {
		sub := &subscription{subscriber: s, channel: s.desk.mirror(string(symbol)).channel(v), id: id, once: once}
		sub.channel.subscriptions[sub] = struct{}{}
		sub.alert()
		s.requests[id] = append(s.requests[id], sub)
		if s.count++; !once {
			s.bySymbol[string(symbol)]++
		}
	}
	return 0
}

func (s *Subscriber) cancel(id string) {
	for _, sub := range s.requests[id] {
		sub.end()
	}
	delete(s.requests, id)
}

func (sub *subscription) end() {
	s, c := sub.subscriber, sub.channel
	sub.skipTo(0)
	if delete(c.subscriptions, sub); len(c.subscriptions) == 0 {
		delete(c.mirror.channels, c.view)
	}
	if s.count--; !sub.once {
		s.bySymbol[c.mirror.symbol]--
	}
	sub.channel = nil
}

func (sub *subscription) owe(size int) {
	if sub.owed == 0 {
		sub.channel.owing++
	}
	sub.owed, sub.subscriber.owed = sub.owed+size, sub.subscriber.owed+size
}

// skipTo leaves a subscription owing nothing. The frames go with the last one that needed them.
func (sub *subscription) skipTo(next uint64) {
	if c := sub.channel; sub.owed > 0 {
		if c.owing--; c.owing == 0 {
			c.frames = nil
		}
	}
	sub.next, sub.owed, sub.subscriber.owed = next, 0, sub.subscriber.owed-sub.owed
}

func (sub *subscription) alert() {
	if !sub.alerted {
		sub.alerted, sub.subscriber.alerted = true, append(sub.subscriber.alerted, sub)
	}
}

// update takes the updates of the subscriptions whose turn it is, up to one that needs a snapshot. more says that
// others are waiting.
func (s *Subscriber) update() (batch Batch, more bool) {
	s.desk.mu.Lock()
	for size := 0; len(s.alerted) > 0 && size < maxBacklog/4; {
		sub := s.alerted[0]
		s.alerted, sub.alerted = s.alerted[1:], false
		c := sub.channel
		if c == nil || !c.mirror.whole() {
			continue
		}
		if sub.next == 0 {
			levels := c.levels()
			if sub.next = c.next; c.depth > 0 {
				c.shown = levels
			}
			if sub.once {
				s.finish(sub)
			}
			s.desk.mu.Unlock()
			for _, f := range snapshot(c.mirror.symbol, levels) {
				batch.Messages = append(batch.Messages, f.message(sub.id, c.mirror.symbol))
			}
			batch.Costly = true
			return batch, true
		}
		for _, f := range c.since(sub.next) {
			batch.Messages = append(batch.Messages, f.message(sub.id, c.mirror.symbol))
		}
		size, batch.Costly = size+sub.owed, batch.Costly || c.fullRefresh
		sub.skipTo(c.next)
	}
	defer s.desk.mu.Unlock()
	return batch, len(s.alerted) > 0
}

func (s *Subscriber) finish(sub *subscription) {
	sub.end()
	if s.requests[sub.id] = slices.DeleteFunc(s.requests[sub.id], func(other *subscription) bool { return other == sub }); len(s.requests[sub.id]) == 0 {
		delete(s.requests, sub.id)
	}
}
