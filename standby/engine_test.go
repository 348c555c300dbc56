package standby

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"fixvenue/book"
	"fixvenue/internal/simlog"
	"fixvenue/sequencer"
	"fixvenue/spec/decimal"
	"fixvenue/spec/record"
)

var (
	quiet          = slog.New(slog.DiscardHandler)
	commandsStream = sequencer.Stream{Topic: sequencer.Commands}
	eventsStream   = sequencer.Stream{Topic: sequencer.Events}
)

// shard is a log with a gateway's commands in it, and the engines that a test starts on it.
type shard struct {
	*testing.T
	log      *simlog.Log
	gateway  *sequencer.Appender
	orders   int
	started  int
	calendar func(time.Time) book.Calendar
}

type replica struct {
	*Engine
	link  *simlog.Link
	deaf  atomic.Bool
	kill  context.CancelFunc
	ended chan error
}

func withShard(t *testing.T, test func(*shard)) {
	synctest.Test(t, func(t *testing.T) {
		s := &shard{T: t, log: simlog.New()}
		s.gateway = sequencer.NewAppender(s.log, commandsStream)
		s.submit(book.Command{Kind: book.List, Symbol: []byte("X"), TickSize: decimal.One, LotSize: decimal.One})
		test(s)
	})
}

func (s *shard) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *shard) start() *replica {
	ctx, kill := context.WithCancel(s.Context())
	r := &replica{link: s.log.Link(), kill: kill, ended: make(chan error, 1)}
	var err error
	s.started++
	r.Engine, err = Open(ctx, Options{
		Name: fmt.Sprint("engine-", s.started), Log: deaf{r.link, &r.deaf}, Epochs: r.link, SnapshotEvery: 1000,
		Calendar: s.calendar, Logger: quiet,
	})
	s.must(err)
	go func() { r.ended <- r.Run(ctx) }()
	return r
}

func (s *shard) startActive() *replica {
	r := s.start()
	s.must(r.TakeOver(s.Context()))
	return r
}

func (s *shard) submit(cmds ...book.Command) {
	var batch record.Batch
	for i := range cmds {
		batch.Items = record.AppendCommand(batch.Items, &cmds[i])
	}
	_, err := s.gateway.Append(s.Context(), batch)
	s.must(err)
	synctest.Wait()
}

func (s *shard) order(side book.Side, qty int) book.Command {
	s.orders++
	return book.Command{
		Kind: book.NewOrder, Time: book.Time(time.Now().UnixNano()), Session: []byte("ALICE"), Request: book.RequestID{MsgSeqNum: uint64(s.orders)},
		Symbol: []byte("X"), ClOrdID: fmt.Append(nil, s.orders), Side: side, OrdType: book.LimitOrder, TimeInForce: book.Day,
		Price: decimal.One, Qty: book.Qty(qty) * decimal.One,
	}
}

func (s *shard) trade(rounds int) {
	for range rounds {
		s.submit(s.order(book.Buy, 3), s.order(book.Sell, 2))
	}
}

// published returns the events that a reader accepts, after checking that they are those of one full replay.
func (s *shard) published() (kinds map[book.EventKind]int) {
	s.Helper()
	synctest.Wait()
	var (
		commands  sequencer.CommandReader
		events    sequencer.EventReader
		want, got record.Items
	)
	market, kinds := book.New(0), map[book.EventKind]int{}
	for _, rec := range s.log.Records(commandsStream) {
		s.must(commands.Read(rec, func(cmd *book.Command) {
			market.Stream(cmd, func(batch []book.Event) {
				for _, ev := range batch {
					want = record.AppendEvent(want, &ev)
					kinds[ev.Kind]++
				}
			})
		}))
	}
	for _, rec := range s.log.Records(eventsStream) {
		items, err := events.Read(rec)
		s.must(err)
		got = append(got, items...)
	}
	if !bytes.Equal(got, want) {
		s.Fatalf("%d events are published, and they are not the %d of a replay", events.Last, market.Events())
	}
	return kinds
}

func TestAStandbyTakesOverFromASilentEngine(t *testing.T) {
	withShard(t, func(s *shard) {
		a, b := s.startActive(), s.start()
		s.trade(10)
		time.Sleep(time.Minute)
		if b.Active() {
			s.Fatal("the standby took over from a healthy engine")
		}
		a.kill()
		s.trade(10)
		time.Sleep(150 * time.Millisecond)
		s.published()
	})
}

func TestAStandbyTakesOverAnIdleShard(t *testing.T) {
	withShard(t, func(s *shard) {
		a, b := s.startActive(), s.start()
		a.kill()
		time.Sleep(3 * time.Second)
		if !b.Active() {
			s.Fatal("nobody is active")
		}
	})
}

func TestAPausedEngineWakesHarmlessAndStandsBy(t *testing.T) {
	withShard(t, func(s *shard) {
		a, b := s.startActive(), s.start()
		s.trade(10)
		a.link.Pause(true)
		s.trade(10)
		time.Sleep(5 * time.Second)
		a.link.Pause(false)
		s.trade(10)
		if s.published(); a.Active() || !b.Active() {
			s.Fatalf("active: old %t, new %t", a.Active(), b.Active())
		}
		b.kill()
		s.trade(10)
		time.Sleep(150 * time.Millisecond)
		s.published()
	})
}

func TestARestartReadsASnapshotAndItsTail(t *testing.T) {
	withShard(t, func(s *shard) {
		a := s.startActive()
		s.trade(3000)
		a.kill()
		s.trade(5)
		before := s.log.Reads()
		b := s.startActive()
		s.must(b.Settle(s.Context()))
		if reads := s.log.Reads() - before; reads > 1000 {
			s.Errorf("the restart read %d records", reads)
		}
		s.trade(5)
		s.published()
	})
}

// deaf is a log that stops taking events.
type deaf struct {
	sequencer.Log
	stopped *atomic.Bool
}

func (d deaf) Append(ctx context.Context, stream sequencer.Stream, data []byte) (sequencer.Offset, error) {
	if stream == eventsStream && d.stopped.Load() {
		<-ctx.Done()
		return 0, ctx.Err()
	}
	return d.Log.Append(ctx, stream, data)
}

func TestNoSnapshotSwallowsUnpublishedEvents(t *testing.T) {
	withShard(t, func(s *shard) {
		a := s.startActive()
		s.trade(1)
		a.deaf.Store(true)
		s.trade(500)
		a.kill()
		s.must(s.startActive().Settle(s.Context()))
		s.published()
	})
}

func TestOneCommandsEventsCanSpanRecords(t *testing.T) {
	withShard(t, func(s *shard) {
		s.startActive()
		s.start()
		for range 20 {
			var resting []book.Command
			for range 1000 {
				resting = append(resting, s.order(book.Buy, 1))
			}
			s.submit(resting...)
		}
		s.submit(s.order(book.Sell, 20_000))
		if traded := s.published()[book.Traded]; traded != 40_000 {
			s.Errorf("%d fills", traded)
		}
	})
}

func TestDayOrdersExpireAtMidnight(t *testing.T) {
	withShard(t, func(s *shard) {
		time.Sleep(24*time.Hour - 5*time.Second) // the fake clock starts at midnight
		s.startActive()
		s.submit(s.order(book.Buy, 1))
		for _, want := range []int{0, 1} {
			time.Sleep(4 * time.Second)
			if got := s.published()[book.Expired]; got != want {
				s.Errorf("at %s, %d orders have expired", time.Now().UTC(), got)
			}
		}
	})
}

func TestADivergedStandbyStopsAndIsNeverPromoted(t *testing.T) {
	withShard(t, func(s *shard) {
		a := s.startActive()
		s.trade(1)
		a.kill()
		records := s.log.Records(eventsStream)
		last := records[len(records)-1].Data
		last[bytes.Index(last, []byte("ALICE"))] = 'E'

		b := s.start()
		time.Sleep(time.Minute)
		if err := <-b.ended; !errors.Is(err, ErrDiverged) || len(s.log.Records(eventsStream)) != len(records) {
			s.Errorf("it ended with %v, having appended %d records", err, len(s.log.Records(eventsStream))-len(records))
		}
		if status := b.Status(); !status.Diverged || status.Active {
			s.Errorf("its status is %+v", status)
		}
		last[bytes.Index(last, []byte("ELICE"))] = 'A'
		c := s.startActive()
		if d := c.History().Divergence; d == nil || d.Node != b.Name {
			s.Errorf("a later engine has heard of %+v", d)
		}
	})
}
