package sim

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"fixvenue/book"
	"fixvenue/config"
	"fixvenue/session"
	"fixvenue/spec/fix"
)

// member is a FIX engine with a store, joined to a session.Line in place of the acceptor.
type member struct {
	world *world
	name  string
	config.Session
	random         *rand.Rand
	settling, done atomic.Bool
	busy           [2]atomic.Bool // by gateway: its last line is not closed yet

	sent   []request // since the last reset; the first has MsgSeqNum 1
	orders []request
	owed   map[string]int     // by order: the requests about it, less their answers
	about  map[string]request // by ClOrdID: the order that it names
	resets int
	// A reset has been asked for, which would drop the requests that are untaken.
	resetting bool
	untaken   []request

	mu       sync.Mutex
	line     *session.Line // whose bytes count
	heard    time.Time
	received []string // since the last reset, by MsgSeqNum
	reports  [][]byte // ever, in sequence
	resent   int
}

type request struct{ msgType, id, symbol, fields string }

func newMember(w *world, terms config.Session, seed uint64) *member {
	return &member{world: w, name: terms.CompID, Session: terms, random: rand.New(rand.NewPCG(seed, 2)), owed: map[string]int{}, about: map[string]request{}}
}

func (m *member) run() {
	for !m.done.Load() {
		i := m.random.IntN(2)
		if gateway := m.world.node(i); gateway.keeper != nil && !m.busy[i].Load() {
			m.connect(gateway, &m.busy[i])
		}
		time.Sleep(10 * time.Millisecond)
	}
}

// connect returns when the connection ends or the member gives it up. The gateway may find that out much later.
func (m *member) connect(gateway node, busy *atomic.Bool) {
	wait := 500 * time.Millisecond
	if m.settling.Load() {
		wait = 4 * time.Second // so that a long resend can finish
	}
	patience, cancel := context.WithTimeout(gateway.ctx, wait)
	defer cancel()
	terms := session.Terms{Encoder: fix.NewEncoder(fix.FIX44, "V", m.name, fix.Millis), InFlight: func(int) int { return 4 }, CancelOnDisconnect: m.CancelOnDisconnect}
	if terms.CopyOf = session.CopyOf(m.Session); terms.CopyOf == "" {
		terms.Trading = &book.Control{Firm: m.Firm}
	}
	line, err := gateway.keeper.Connect(patience, m.name, terms)
	if err != nil {
		return
	}
	busy.Store(true)
	m.listen(line)
	defer m.listen(nil)
	alive, hangUp := context.WithCancel(gateway.ctx)
	m.world.running.Go(func() {
		_ = line.Pump(alive, wire{m, line})
		hangUp()
		line.End("closed")
		line.Close()
		busy.Store(false)
	})
	noticed := time.Duration(m.random.IntN(400)) * time.Millisecond
	defer m.world.running.Go(func() {
		time.Sleep(noticed)
		hangUp()
	})
	if !m.logOn(patience, line) {
		return
	}
	m.world.running.Go(func() {
		for batch := new(session.Reports); line.AwaitReports(alive, batch) == nil; {
			_ = line.Report(batch)
		}
	})
	for alive.Err() == nil && !m.done.Load() {
		time.Sleep(time.Duration(m.random.IntN(30)) * time.Millisecond)
		if m.settling.Load() {
			time.Sleep(200 * time.Millisecond)
			continue
		}
		if m.trade(line); m.silence() > 1500*time.Millisecond || m.random.IntN(60) == 0 {
			return
		}
	}
}

func (m *member) listen(line *session.Line) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.line, m.heard = line, time.Now()
}

func (m *member) silence() time.Duration {
	m.mu.Lock()
	defer m.mu.Unlock()
	return time.Since(m.heard)
}

func (m *member) count() uint64 {
	m.mu.Lock()
	defer m.mu.Unlock()
	return uint64(len(m.received))
}

// logOn fills the gaps each way, and sometimes then resets the numbers.
func (m *member) logOn(ctx context.Context, line *session.Line) bool {
	in, out := line.Numbers()
	if m.resetting && out <= 2 && in == 1 {
		m.startAgain()
	}
	if in > uint64(len(m.sent))+1 || out <= m.count() {
		m.world.Errorf("breach: %s has sent %d and seen %d, but the venue is at %d and %d", m.name, len(m.sent), m.count(), in, out)
		m.done.Store(true)
		return false
	}
	// It asks for a few that it has seen too, which must come back unchanged.
	if first := max(m.count(), 4) - 3; first < out && line.Resend(ctx, first, out-1) != nil {
		return false
	}
	if !m.greet(ctx, line) {
		return false
	}
	if m.resetting = !m.settling.Load() && m.random.IntN(5) == 0 && out > 2; m.resetting {
		m.untaken = m.sent[in-1:]
		line.Reset()
		return false // whether the reset lasted shows at the next logon
	}
	line.SetReporting(true)
	for seq := in; seq <= uint64(len(m.sent)); seq++ {
		m.transmit(line, seq, "43=Y 122=20000101-00:00:00 ")
	}
	return true
}

// greet has the venue send a Logon, and waits for it.
func (m *member) greet(ctx context.Context, line *session.Line) bool {
	_, out := line.Numbers()
	line.Send(build(fmt.Sprintf("35=A 34=%d 49=V 56=%s 52=20000101-00:00:00", out, m.name)))
	for m.count() < out && ctx.Err() == nil {
		time.Sleep(2 * time.Millisecond)
	}
	return ctx.Err() == nil
}

// startAgain follows a reset. What the venue never took goes again, under new numbers.
func (m *member) startAgain() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.sent, m.received, m.resetting = append([]request(nil), m.untaken...), nil, false
	m.resets++
}

func (m *member) trade(line *session.Line) {
	if m.Role != config.Trading {
		return
	}
	id := fmt.Sprint(m.name, "-", m.random.Uint32())
	r := request{"D", id, instruments[m.random.IntN(shards)].Symbol, fmt.Sprintf("54=%d 38=%d 40=2 44=%d 59=1", 1+m.random.IntN(2), 1+m.random.IntN(5), 9+m.random.IntN(3))}
	switch kind := m.random.IntN(10); {
	case kind == 0 && m.random.IntN(2) == 0:
		r = request{"q", id, "", "530=7"}
		m.about[id] = r
	case kind < 6 || len(m.orders) == 0:
		m.orders, m.about[id] = append(m.orders, r), r
	case kind < 8:
		old := m.recentOrder()
		r = request{"F", id, old.symbol, old.fields[:4] + " 41=" + old.id}
		m.about[id] = old
	default:
		r = m.recentOrder()
		r.fields = "97=Y " + r.fields
	}
	m.sent = append(m.sent, r)
	m.owed[m.about[r.id].id]++
	m.transmit(line, uint64(len(m.sent)), "")
}

func (m *member) recentOrder() request {
	return m.orders[len(m.orders)-1-m.random.IntN(min(5, len(m.orders)))]
}

// transmit does what the acceptor does with a request that is in sequence.
func (m *member) transmit(line *session.Line, seq uint64, header string) {
	r := m.sent[seq-1]
	raw := build(fmt.Sprintf("35=%s 34=%d 49=%s 56=V 52=20000101-00:00:00 %s%s 11=%s 55=%s 60=20000101-00:00:00", r.msgType, seq, m.name, header, r.fields, r.id, cmp.Or(r.symbol, "[N/A]")))
	var msg fix.Message
	if err := msg.Decode(raw, fix.FIX44); err != nil || msg.Reject != nil {
		m.world.Errorf("%q: %v %v", raw, err, msg.Reject)
	}
	if in := (session.Inbound{Time: session.Now(), MsgSeqNum: seq, Data: raw}); !line.Take(in, &msg.Command) {
		line.Refuse(in, &msg.Command, book.ShardUnavailable, "")
	}
}

func build(fields string) []byte {
	return fix.Build("FIX.4.4", []byte(strings.ReplaceAll(fields+" ", " ", "\x01")))
}

// wire is one connection to a member.
type wire struct {
	*member
	from *session.Line
}

func (w wire) Write(data []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.line != w.from {
		return len(data), nil // lost on the way to a member that has moved on
	}
	w.heard = time.Now()
	for message, rest := fix.Split(data); len(message) > 0; message, rest = fix.Split(rest) {
		seq, _ := strconv.Atoi(string(fix.Get(message, 34)))
		end := seq + 1
		if string(fix.MsgType(message)) == "4" {
			end, _ = strconv.Atoi(string(fix.Get(message, 36)))
		}
		for ; seq < end; seq++ {
			if !w.receive(seq, message) {
				return 0, io.ErrClosedPipe
			}
		}
	}
	return len(data), nil
}

func (m *member) receive(seq int, message []byte) bool {
	content := describe(message)
	switch {
	case seq > len(m.received)+1:
		m.world.Errorf("breach: %s got message %d after %d", m.name, seq, len(m.received))
		return false
	case seq <= len(m.received):
		m.resent++
		if content != m.received[seq-1] {
			m.world.Errorf("breach: %s got message %d as %q, then as %q", m.name, seq, m.received[seq-1], content)
		}
		return true
	}
	m.received = append(m.received, content)
	if content != "" {
		m.reports = append(m.reports, append([]byte(nil), message...))
	}
	return true
}

// describe returns the body of a report, and nothing for a session message.
func describe(message []byte) string {
	_, body, _ := strings.Cut(string(message[:len(message)-len("10=000\x01")]), "\x0137=")
	return strings.ReplaceAll(body, "\x01", " ")
}
