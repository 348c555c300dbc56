package trader

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"os"
	"sync"
	"time"

	"fixvenue/config"
	"fixvenue/internal/wake"
	"fixvenue/spec/fix"
)

// link is one connection. Its reader never writes, so a gateway that has stopped reading cannot stop it reading too.
// All but conn and work is under the trader's lock.
type link struct {
	Connection
	conn net.Conn
	work wake.Signal
	out  []byte

	loggedOn  bool
	loggedOut bool // we have sent a Logout
	heard     time.Duration
	spoke     time.Duration
	testing   bool   // a TestRequest is out
	gapEnd    uint64 // a resend is under way until the next inbound number passes this
	reread    *Reread
	mdReqID   string // of the subscription to market data, or empty if there is none
}

// reconnect goes round the gateways until ctx ends.
func (t *Trader) reconnect(ctx context.Context) {
	dialer := &net.Dialer{Timeout: t.patience()}
	dial := dialer.DialContext
	if t.cfg.TLS != nil {
		dial = (&tls.Dialer{NetDialer: dialer, Config: t.cfg.TLS}).DialContext
	}
	for turn := 0; ; turn++ {
		gateway := t.cfg.Gateways[turn%len(t.cfg.Gateways)]
		if conn, err := dial(ctx, "tcp", gateway); err == nil {
			t.serve(ctx, &link{Connection: Connection{Gateway: gateway, Opened: t.now()}, conn: conn, work: wake.New()})
		}
		if wake.Sleep(ctx, cmp.Or(t.cfg.Redial, 20*time.Millisecond)) != nil {
			return
		}
	}
}

func (t *Trader) patience() time.Duration { return 2 * t.cfg.HeartBtInt }

func (t *Trader) serve(ctx context.Context, l *link) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	context.AfterFunc(ctx, func() { _ = l.conn.Close() })
	t.mu.Lock()
	if t.leaving {
		t.mu.Unlock()
		return
	}
	t.link = l
	t.send(t.logon())
	t.mu.Unlock()

	var writer sync.WaitGroup
	writer.Go(func() { t.write(ctx, l) })
	err := t.read(l)
	cancel()
	writer.Wait()

	t.mu.Lock()
	defer t.mu.Unlock()
	if l.Closed = t.now(); !l.LoggedOut {
		l.Reason = err.Error()
	}
	t.link, t.history.Connections = nil, append(t.history.Connections, l.Connection)
	t.changed.Broadcast()
}

func (t *Trader) read(l *link) error {
	buf := make([]byte, 0, 2*fix.MaxMessage)
	for {
		_ = l.conn.SetReadDeadline(time.Now().Add(t.patience()))
		n, err := l.conn.Read(buf[len(buf):cap(buf)])
		rest, fault := t.receiveAll(buf[:len(buf)+n])
		if errors.Is(err, os.ErrDeadlineExceeded) {
			return fmt.Errorf("the gateway was silent for %s", t.patience())
		}
		if err = errors.Join(fault, err); err != nil {
			return err
		}
		buf = append(buf[:0], rest...)
	}
}

// write leaves a failure for the reader to find, behind whatever the venue had still sent.
func (t *Trader) write(ctx context.Context, l *link) {
	pace := t.cfg.HeartBtInt / 10
	if t.cfg.Role == config.MarketData {
		pace = min(pace, resubscribe)
	} else if t.cfg.Rate > 0 {
		pace = min(pace, max(time.Second/time.Duration(t.cfg.Rate), time.Millisecond))
	}
	ticks := time.NewTicker(pace)
	defer ticks.Stop()
	var out []byte
	for {
		select {
		case <-ctx.Done():
			return
		case <-l.work:
		case <-ticks.C:
		}
		t.mu.Lock()
		if t.loggedOn() {
			t.trade()
			t.subscribe()
			t.keepAlive()
		}
		if out, l.out = l.out, out[:0]; len(out) > 0 {
			l.spoke = t.now()
		}
		t.mu.Unlock()
		if len(out) > 0 {
			if _, err := l.conn.Write(out); err != nil {
				return
			}
		}
	}
}
