package acceptor_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"fixvenue/config"
	"fixvenue/internal/fixtest"
)

const churnVenue = `
fix: {logon_timeout: 3s, limits: {logons: {rate: 100000, burst: 100000}, connections_per_address: 4096}}
instruments: [{symbol: X, tick: 1, lot: 1}]
sessions:
  - &member {comp_id: POLITE, version: FIX.4.4, cancel_on_disconnect: true, throttle: {` + unthrottled + `}}
  - {<<: *member, comp_id: ABRUPT}
  - {<<: *member, comp_id: HALF}
`

// This test is not parallel, since it weighs the whole process.
func TestTenThousandConnectionsLeaveNothingBehind(t *testing.T) {
	const (
		warmUp, rounds = 100, 1000 // of ten connections each
		// The books remember each ClOrdID, and the log notes where each record is, which comes to about 120.
		bytesPerConnection = 200
	)
	v := fixtest.New(t, churnVenue)
	run := v.Run
	v.Run = func(stop context.Context, cfg *config.Venue, _ *slog.Logger, ready func(string)) error {
		return run(stop, cfg, slog.New(slog.DiscardHandler), ready) // a log in memory would be a leak of the test's
	}
	v.Start()
	c := churn{T: t, venue: v, members: []*fixtest.Member{v.Member("POLITE"), v.Member("ABRUPT"), v.Member("HALF")}, stranger: v.Member("STRANGER")}
	c.fillTheLogsCache()
	c.rounds(0, warmUp)
	before := weigh(t)
	c.rounds(warmUp, warmUp+rounds/2)
	midway := weigh(t)
	c.rounds(warmUp+rounds/2, warmUp+rounds)

	var after weight
	defer func() { t.Logf("from %+v, through %+v, to %+v", before, midway, after) }()
	fixtest.Eventually(t, "the goroutines, descriptors and heap to be as they were", func() bool {
		after = weigh(t)
		// A leak shows in both halves. A buffer that grows once, as the log's does after a slow flush, shows in one.
		return after.goroutines <= before.goroutines+2 && after.descriptors <= before.descriptors+2 &&
			min(midway.heap-before.heap, after.heap-midway.heap) <= 10*rounds/2*bytesPerConnection
	})
}

type weight struct{ goroutines, descriptors, heap int }

func weigh(t *testing.T) weight {
	t.Helper()
	runtime.GC()
	runtime.GC() // the second empties the pools
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	open, err := os.ReadDir("/dev/fd")
	if err != nil {
		t.Fatal(err)
	}
	return weight{runtime.NumGoroutine(), len(open), int(memory.HeapAlloc)}
}

type churn struct {
	*testing.T
	venue    *fixtest.Venue
	members  []*fixtest.Member
	stranger *fixtest.Member
}

// fillTheLogsCache takes the embedded log's 32 MiB cache to its bound, so that it does not look like a leak.
func (c churn) fillTheLogsCache() {
	padding := "35=0 5000=" + strings.Repeat("x", 60<<10)
	for _, m := range c.members {
		m.LogOn("")
		for range 200 {
			m.Send(padding)
		}
		m.LogOut()
	}
}

func (c churn) rounds(from, to int) {
	var silent []*net.TCPConn
	for round := from; round < to; round++ {
		c.visit(round)
		c.refuse(round)
		silent = append(silent, c.dial(nil))
	}
	for _, conn := range silent {
		c.awaitClose(conn) // which the venue must do by itself
	}
}

// visit has each member trade and subscribe, and leave in its own way.
func (c churn) visit(round int) {
	for _, m := range c.members {
		m.Received = nil
		m.Send("35=A 141=Y", fmt.Sprintf("35=D 11=%d 54=1 38=1 44=%d", round, 1+round%9),
			"35=V 262=prices 263=1 264=0 267=2 269=0 269=1 146=1 55=X", "35=e 324=state 55=X 263=1")
	}
	for _, m := range c.members {
		m.SkipTo("35=W")
	}
	polite, abrupt, half := c.members[0], c.members[1], c.members[2]
	polite.Send("35=5")
	abrupt.Drop()
	c.must(half.CloseWrite())
	for _, m := range []*fixtest.Member{polite, half} {
		var err error
		for err == nil {
			_, err = m.Read()
		}
		if m.Drop(); !errors.Is(err, io.EOF) {
			c.Fatal(err)
		}
	}
}

// refuse makes six connections that never log on.
func (c churn) refuse(round int) {
	c.stranger.CompID = fmt.Sprint("STRANGER", round)
	logon := c.stranger.Compose("35=A 141=Y")
	c.awaitClose(c.dial(logon))
	c.awaitClose(c.dial(c.stranger.Compose("35=A 141=Y 49=POLITE 108=0")))
	c.awaitClose(c.dial(c.stranger.Compose("35=0 49=POLITE")))

	halfClosed := c.dial(logon[:len(logon)/2])
	c.must(halfClosed.CloseWrite())
	c.awaitClose(halfClosed)

	reset := c.dial(logon[:len(logon)/2])
	c.must(errors.Join(reset.SetLinger(0), reset.Close(), c.dial(nil).Close()))
}

func (c churn) dial(first []byte) *net.TCPConn {
	conn, err := c.venue.Dial()
	c.must(err)
	_, err = conn.Write(first)
	c.must(err)
	return conn
}

func (c churn) awaitClose(conn *net.TCPConn) {
	c.must(conn.SetReadDeadline(time.Now().Add(fixtest.Patience)))
	if _, err := io.Copy(io.Discard, conn); !errors.Is(err, syscall.ECONNRESET) {
		c.must(err)
	}
	c.must(conn.Close())
}

func (c churn) must(err error) {
	c.Helper()
	if err != nil {
		c.Fatal(err)
	}
}
