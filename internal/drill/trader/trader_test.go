package trader

import (
	"bufio"
	"context"
	"net"
	"strings"
	"testing"
	"time"

	"fixvenue/book"
	"fixvenue/config"
	"fixvenue/spec/fix"
)

// gateway is a port on which a test plays the venue by hand.
type gateway struct {
	*testing.T
	listener *net.TCPListener
	conn     net.Conn
	reader   *bufio.Reader
}

func newGateway(t *testing.T) *gateway {
	t.Helper()
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	return &gateway{T: t, listener: listener}
}

func (g *gateway) accept() {
	g.Helper()
	deadline := time.Now().Add(time.Minute)
	_ = g.listener.SetDeadline(deadline)
	conn, err := g.listener.Accept()
	if err != nil {
		g.Fatal(err)
	}
	g.Cleanup(func() { _ = conn.Close() })
	_ = conn.SetDeadline(deadline)
	g.conn, g.reader = conn, bufio.NewReader(conn)
}

func (g *gateway) send(body string) { _, _ = g.conn.Write(wire(body)) }

func wire(body string) []byte {
	return fix.Build("FIX.4.4", []byte(strings.ReplaceAll(body+" ", " ", "\x01")))
}

// expect reads the next message, which must have the given fields.
func (g *gateway) expect(want string) {
	g.Helper()
	var message, field string
	for !strings.HasPrefix(field, "10=") {
		var err error
		if field, err = g.reader.ReadString(1); err != nil {
			g.Fatalf("waiting for %s: %v", want, err)
		}
		message += strings.ReplaceAll(field, "\x01", " ")
	}
	for field := range strings.FieldsSeq(want) {
		if !strings.Contains(message, " "+field+" ") {
			g.Fatalf("got %s, want %s", message, want)
		}
	}
}

func start(t *testing.T, heartBtInt time.Duration, gateways ...*gateway) *Trader {
	t.Helper()
	cfg := Config{
		CompID: "A", VenueCompID: "V", Dialect: fix.FIX44, HeartBtInt: heartBtInt, Window: 1,
		Instruments: []config.Instrument{{Symbol: "X", Tick: 1, Lot: 1}},
	}
	for _, g := range gateways {
		cfg.Gateways = append(cfg.Gateways, g.listener.Addr().String())
	}
	return Start(t.Context(), cfg)
}

func hangUp(trader *Trader) *History {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	return trader.Stop(ctx)
}

func TestBothSidesRecoverOnTheNextGateway(t *testing.T) {
	first, second := newGateway(t), newGateway(t)
	trader := start(t, time.Hour, first, second)
	first.accept()
	first.expect("35=A 34=1")
	first.send("35=A 34=1")
	first.send("35=1 34=2 112=hello")
	first.expect("35=0 34=2 112=hello")
	trader.Trade()
	first.expect("35=D 34=3 11=1")
	stopped, stop := context.WithCancel(t.Context())
	stop()
	if err := trader.Drain(stopped); err == nil || !strings.Contains(err.Error(), "1 requests unanswered") {
		t.Errorf("got %v", err)
	}
	_ = first.conn.Close()

	second.accept()
	second.expect("35=A 34=4")
	second.send("35=A 34=4")
	second.expect("35=2 34=5 7=3 16=0")
	second.send("35=2 34=5 7=2 16=0")
	second.expect("35=4 34=2 43=Y 123=Y 36=3")
	second.expect("35=D 34=3 43=Y 11=1")
	second.expect("35=4 34=4 43=Y 123=Y 36=6")
	for range 2 {
		second.send("35=8 34=3 43=Y 11=1 150=0 39=0")
	}
	second.send("35=4 34=4 43=Y 123=Y 36=6")
	second.send("35=5 34=6 58=bye")
	second.expect("35=5 34=6")

	h := hangUp(trader)
	if len(h.Reports) != 1 || h.Reports[0].Kind != book.Accepted || h.Requests[0].Answered == 0 || h.Resent != 1 {
		t.Errorf("got the requests %+v and the reports %+v", h.Requests, h.Reports)
	}
	if lost, ended := h.Connections[0], h.Connections[1]; lost.LoggedOut || !ended.LoggedOut || ended.Reason != "bye" {
		t.Errorf("got %+v", h.Connections)
	}
}

func TestASilentGatewayIsLeftForTheNext(t *testing.T) {
	silent, next := newGateway(t), newGateway(t)
	trader := start(t, time.Second, silent, next)
	silent.accept()
	silent.send("35=A 34=1")
	next.accept()
	if reason := hangUp(trader).Connections[0].Reason; reason != "the gateway was silent for 2s" {
		t.Errorf("got %q", reason)
	}
}

func TestDigestIgnoresOnlyWhatAResendChanges(t *testing.T) {
	original := decode(wire("35=8 34=7 52=T1 11=1 9999=x"), "").Digest
	for body, same := range map[string]bool{
		"35=8 34=7 52=T2 43=Y 122=T1 11=1 9999=x": true,
		"35=8 34=7 122=T1 43=Y 52=T2 11=1 9999=x": true,
		"35=8 34=7 52=T2 43=Y 122=T2 11=1 9999=x": false,
		"35=8 34=7 52=T2 43=Y 122=T1 11=1 9999=y": false,
		"35=8 34=7 52=T2 43=Y 122=T1 11=1 9998=x": false,
		"35=8 34=7 52=T2 43=Y 122=T1 11=1":        false,
	} {
		if got := decode(wire(body), "").Digest == original; got != same {
			t.Errorf("%s: same is %t", body, got)
		}
	}
}

func TestSilenceCountsOnlyWhileARequestWaits(t *testing.T) {
	h := History{
		Requests: []Request{{Sent: 1, Answered: 3}, {Sent: 100, Answered: 115}, {Sent: 101, Answered: 116}},
		Reports:  []Report{{At: 3}, {At: 60}, {At: 104}, {At: 115}, {At: 116}, {At: 500}},
	}
	if got := h.LongestSilence(); got != 11 {
		t.Errorf("got %d, want 11", got)
	}
}
