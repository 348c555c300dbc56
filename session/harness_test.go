package session

import (
	"context"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"fixvenue/book"
	"fixvenue/config"
	"fixvenue/internal/simlog"
	"fixvenue/sequencer"
	"fixvenue/spec/decimal"
	"fixvenue/spec/fix"
	"fixvenue/standby"
)

var quiet = slog.New(slog.DiscardHandler)

// venue is a log with an engine on it, for gateways to join.
type venue struct {
	*testing.T
	log *simlog.Log
}

func withVenue(t *testing.T, test func(*venue)) {
	synctest.Test(t, func(t *testing.T) {
		v := &venue{T: t, log: simlog.New()}
		engine, err := standby.Open(t.Context(), standby.Options{Log: v.log, Epochs: v.log, SnapshotEvery: 1 << 30, Logger: quiet})
		v.must(err)
		go func() { _ = engine.Run(t.Context()) }()
		v.must(engine.TakeOver(t.Context()))
		test(v)
	})
}

func (v *venue) must(err error) {
	v.Helper()
	if err != nil {
		v.Fatal(err)
	}
}

// gateway is a keeper whose appends a test can hold up, topic by topic.
type gateway struct {
	*venue
	keeper *Keeper
	ctx    context.Context //nolint:containedctx // the life of the gateway
	kill   context.CancelFunc
	held   sync.Map // topic to a channel that is closed on release
}

func (v *venue) start() *gateway {
	g := &gateway{venue: v}
	g.ctx, g.kill = context.WithCancel(v.Context())
	var err error
	g.keeper, err = Open(g.ctx, Options{Shards: 1, Log: holdingLog{v.log, &g.held}, Epochs: v.log, CheckpointEvery: 5000, Logger: quiet})
	v.must(err)
	go func() { _ = g.keeper.Run(g.ctx) }()
	g.keeper.List([]config.Instrument{{Symbol: "X", Tick: decimal.One, Lot: decimal.One}})
	synctest.Wait()
	return g
}

type holdingLog struct {
	sequencer.Log
	held *sync.Map
}

// flushes is held like a topic.
const flushes sequencer.Topic = "flushes"

func (h holdingLog) await(ctx context.Context, topic sequencer.Topic) error {
	if held, ok := h.held.Load(topic); ok {
		select {
		case <-held.(chan struct{}):
		case <-ctx.Done():
		}
	}
	return ctx.Err()
}

func (h holdingLog) Append(ctx context.Context, stream sequencer.Stream, data []byte) (sequencer.Offset, error) {
	if err := h.await(ctx, stream.Topic); err != nil {
		return 0, err
	}
	return h.Log.Append(ctx, stream, data)
}

func (h holdingLog) Flush(ctx context.Context) error { return h.await(ctx, flushes) }

func (g *gateway) hold(topic sequencer.Topic) (release func()) {
	held := make(chan struct{})
	g.held.Store(topic, held)
	return func() { close(held) }
}

// member stands for the acceptor and the FIX engine behind it.
type member struct {
	*gateway
	line   *Line
	pumped chan error

	mu       sync.Mutex
	received []byte
}

func (g *gateway) connect(compID string) *member { return g.connectOn(compID, Terms{}) }

func (g *gateway) connectOn(compID string, terms Terms) *member {
	var err error
	terms.Encoder, terms.InFlight = fix.NewEncoder(fix.FIX44, "VENUE", compID, fix.Millis), func(int) int { return 1000 }
	m := &member{gateway: g, pumped: make(chan error, 1)}
	m.line, err = g.keeper.Connect(g.ctx, compID, terms)
	g.must(err)
	m.line.SetReporting(true)
	go func() { m.pumped <- m.line.Pump(g.ctx, m) }()
	go func() {
		for batch := new(Reports); m.line.AwaitReports(g.ctx, batch) == nil; {
			_ = m.line.Report(batch)
		}
	}()
	synctest.Wait()
	return m
}

func (m *member) disconnect() {
	m.line.End("test")
	m.must(<-m.pumped)
	m.line.Close()
}

func (m *member) Write(data []byte) (int, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.received = append(m.received, data...)
	return len(data), nil
}

func build(fields string) []byte {
	return fix.Build("FIX.4.4", []byte(strings.ReplaceAll(fields+" ", " ", "\x01")))
}

// request sends the next message, and lets the venue do all that it can with it.
func (m *member) request(msgType, fields string) {
	m.Helper()
	seq, _ := m.line.Numbers()
	raw := build(fmt.Sprintf("35=%s 34=%d 49=M 56=VENUE 52=20000101-00:00:00 60=20000101-00:00:00 55=X %s", msgType, seq, fields))
	var msg fix.Message
	if err := msg.Decode(raw, fix.FIX44); err != nil || msg.Reject != nil {
		m.Fatalf("%q: %v %v", raw, err, msg.Reject)
	}
	if in := (Inbound{Time: Now(), MsgSeqNum: seq, Data: raw}); !m.line.Take(in, &msg.Command) {
		m.line.Refuse(in, &msg.Command, book.ShardUnavailable, "")
	}
	synctest.Wait()
}

func (m *member) order(id string, side, qty, price int) {
	m.Helper()
	m.request("D", fmt.Sprintf("11=%s 54=%d 38=%d 40=2 44=%d", id, side, qty, price))
}

// heartbeat stands for any message of QuickFIX/Go's own.
func (m *member) heartbeat() {
	_, seq := m.line.Numbers()
	m.line.Send(build(fmt.Sprintf("35=0 34=%d 49=VENUE 56=M 52=20000101-00:00:00", seq)))
	synctest.Wait()
}

// read returns what has arrived since it was last called, each message as its values of the given tags.
func (m *member) read(tags ...int) []string {
	synctest.Wait()
	m.mu.Lock()
	defer m.mu.Unlock()
	var messages []string
	for len(m.received) > 0 {
		var message []byte
		message, m.received = fix.Split(m.received)
		var values []string
		for _, tag := range tags {
			if value := fix.Get(message, tag); value != nil {
				code, _, _ := strings.Cut(string(value), ":")
				values = append(values, code)
			}
		}
		messages = append(messages, strings.Join(values, " "))
	}
	return messages
}

// expect compares what has arrived by MsgSeqNum, ClOrdID, ExecType, NewSeqNo and the code in Text.
func (m *member) expect(want ...string) {
	m.Helper()
	if got := m.read(34, 11, 150, 36, 58); fmt.Sprintf("%q", got) != fmt.Sprintf("%q", want) {
		m.Fatalf("got  %.40q\nwant %.40q", got, want)
	}
}
