package standby

import (
	"flag"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"fixvenue/book"
	"fixvenue/sequencer"
	"fixvenue/spec/decimal"
	"fixvenue/spec/record"
)

var flood = flag.Int("flood", 20_000, "how many events one command causes")

// events returns those that are published.
func (s *shard) events() (events []book.Event) {
	var reader sequencer.EventReader
	for _, rec := range s.log.Records(eventsStream) {
		items, err := reader.Read(rec)
		for err == nil && len(items) > 0 {
			item, _ := items.Next()
			events = append(events, book.Event{})
			err = record.DecodeEvent(item, &events[len(events)-1])
		}
		s.must(err)
	}
	return events
}

func TestAShardThatStartsOutsideItsHoursTakesNoOrderUntilTheOpen(t *testing.T) {
	withShard(t, func(s *shard) {
		opening := time.Now().Add(10 * time.Second)
		s.calendar = func(now time.Time) book.Calendar { return book.Calendar{Closed: now.Before(opening)} }
		s.startActive()
		s.submit(s.order(book.Buy, 1))
		time.Sleep(10*time.Second + time.Millisecond)
		s.submit(s.order(book.Buy, 1))
		var answers []book.EventKind
		for _, ev := range s.events() {
			if ev.Request.MsgSeqNum != 0 {
				answers = append(answers, ev.Kind)
			}
		}
		if !slices.Equal(answers, []book.EventKind{book.Rejected, book.Accepted}) {
			s.Errorf("the answers are %v", answers)
		}
	})
}

// rest adds orders, each at a price of its own.
func (s *shard) rest(n int) {
	for range n / 1000 {
		orders := make([]book.Command, 1000)
		for i := range orders {
			orders[i] = s.order(book.Buy, 1)
			orders[i].Price = book.Price(s.orders) * decimal.One
		}
		s.submit(orders...)
	}
}

func TestOneCommandCanCauseAFloodOfEvents(t *testing.T) {
	withShard(t, func(s *shard) {
		a, b := s.startActive(), s.start()
		s.rest(*flood)
		cancel := s.order(0, 0)
		cancel.Kind = book.MassCancel
		s.submit(book.Command{Kind: book.Watch, Symbol: []byte("X")}, cancel)
		if kinds := s.published(); kinds[book.Canceled] != *flood || kinds[book.LevelChanged] != 2**flood {
			s.Errorf("the events are %v", kinds)
		}
		if active, standby := a.Status(), b.Status(); !active.Active || standby.Agreed != active.Agreed || standby.Waiting != 0 {
			s.Errorf("active %+v, standby %+v", active, standby)
		}
	})
}

func TestTheBacklogIsBoundedWithinARecord(t *testing.T) {
	withShard(t, func(s *shard) {
		const levels, watches = 10_000, 100
		a := s.startActive()
		s.rest(levels)
		a.deaf.Store(true)
		b := s.start()
		s.submit(slices.Repeat([]book.Command{{Kind: book.Watch, Symbol: []byte("X")}}, watches)...)
		for _, r := range []*replica{a, b} {
			r.mu.Lock()
			if size := r.backlog.bytes.Len(); size < maxBacklog || size > maxBacklog+2*maxPiece {
				s.Errorf("%s holds %d bytes", r.Name, size)
			}
			r.mu.Unlock()
		}
		time.Sleep(200 * time.Millisecond)
		synctest.Wait()
		if status := b.Status(); !status.Active || status.Waiting != 0 || status.Agreed < levels*watches {
			s.Errorf("after the failover: %+v", status)
		}
	})
}
