package acceptor

import (
	"errors"
	"fmt"
	"io"
	"net"
	"sync/atomic"
	"time"

	"fixvenue/book"
	"fixvenue/internal/wake"
	"fixvenue/session"
	"fixvenue/spec/fix"
)

// edge is the connection as QuickFIX/Go sees it. Each message is framed, checked and decoded here, and queued for
// the intake. QuickFIX/Go reads only a digest of its session fields, and so never meets the data fields, sub-IDs
// and bad lengths that it mishandles.
type edge struct {
	net.Conn // for the addresses and deadlines
	link     *link
	ticket   [3]byte // stands in each digest's CheckSum, which QuickFIX/Go ignores, to say whose it is
	closed   chan struct{}

	queue         [queueLength + 1]*input // one more for the input that the intake is working on
	pushed, taken atomic.Uint64
	roomy         wake.Signal
	burst         burst

	digests  []byte
	unread   []byte    // the part of digests that QuickFIX/Go has yet to read
	arrived  book.Time // when the socket was last read
	waiting  book.Time // since when those bytes may have been there
	caughtUp book.Time // the end of the last read that had to wait
	garbled  int       // in a row
	err      error     // ends the input once the digests are read
}

const (
	// queueLength is also the capacity of QuickFIX/Go's input channel. Its reader therefore never blocks on that
	// channel, where it would stay after a disconnect.
	queueLength = 128
	maxGarbled  = 100
	promptRead  = book.Time(5 * time.Millisecond)
	// pulseEvery is how often QuickFIX/Go is told that the member is alive, while it is we who are not reading.
	pulseEvery = 500 * time.Millisecond
	// blank is a digest that QuickFIX/Go frames, cannot parse, and so ignores.
	blank = "8=FIX.4.2\x019=5\x0134=0\x0110=000\x01"
)

func newEdge(l *link, logon *input) *edge {
	e := &edge{Conn: l.sock, link: l, closed: make(chan struct{}), roomy: wake.New(), arrived: logon.Time, waiting: logon.Time, caughtUp: logon.Time}
	logon.caughtUp = logon.Time
	copy(e.ticket[:], fmt.Sprintf("%03d", l.member.links%1000))
	e.push(logon)
	e.unread = e.digests
	return e
}

// owns reports whether a digest came from this edge.
func (e *edge) owns(digest []byte) bool { return [3]byte(digest[len(digest)-4:]) == e.ticket }

func (e *edge) Read(p []byte) (int, error) {
	for len(e.unread) == 0 {
		if e.err != nil {
			return 0, e.err
		}
		e.digests, e.burst.first = e.digests[:0], nil
		e.err = e.gather()
		e.unread = e.digests
	}
	n := copy(p, e.unread)
	e.unread = e.unread[n:]
	return n, nil
}

// gather queues the messages that have arrived, as far as the queue and the session's in-flight limit allow.
func (e *edge) gather() error {
	l := e.link
	queued := int(e.pushed.Load() - e.taken.Load())
	credit := l.line.Credit(l.ctx, pulseEvery)
	room := min(credit, queueLength) - queued
	switch {
	case l.ctx.Err() != nil:
		return l.ctx.Err()
	case room <= 0 && queued > 0:
		return e.roomy.Wait(l.ctx)
	case room <= 0:
		pulse := e.slot(nil)
		pulse.kind = 0
		e.push(pulse)
	}
	for ; room > 0; room-- {
		frame, err := l.sock.frame()
		if len(frame) == 0 {
			return e.await()
		}
		in := e.slot(frame)
		e.inspect(in, err)
		if e.push(in); in.fatal != "" {
			return io.EOF
		}
	}
	return nil
}

// await reads from the socket, unless there are digests to hand over first.
func (e *edge) await() error {
	if len(e.digests) > 0 {
		return nil
	}
	sock := e.link.sock
	last, start := e.arrived, session.Now()
	err := sock.fill()
	e.arrived = session.Now()
	// Bytes that were there at once may have come at any time since the last read. The wait for a Logon's answer
	// is no stall, since members send nothing during it.
	if e.arrived-start < promptRead && e.pushed.Load() > 1 {
		e.waiting = last
	} else {
		e.waiting, e.caughtUp = e.arrived, e.arrived
	}
	if err == nil {
		return nil
	}
	if len(sock.unread) > 0 {
		e.push(e.slot(sock.unread))
	}
	if errors.Is(err, io.EOF) {
		err = errors.New("the member closed the connection")
	}
	e.link.intake.hungUp.Store(&err)
	return err
}

func (e *edge) inspect(in *input, err error) {
	m := e.link.member
	if err == nil {
		err = in.decode(m.Version)
	}
	if e.garbled++; err == nil {
		e.garbled = 0
	}
	switch {
	case errors.Is(err, fix.ErrTooLarge), errors.Is(err, fix.ErrNoSeqNum):
		in.fatal = err.Error()
	case e.garbled >= maxGarbled:
		in.fatal = fmt.Sprintf("%d garbled messages in a row; the last: %s", e.garbled, err)
	case err == nil && in.is("A"):
		if err := m.checkLogon(e.link.ctx, e.link.sock, &in.msg); err != nil {
			in.fatal = "Logon refused: " + public(err)
		}
	}
}

func (e *edge) slot(frame []byte) *input {
	in := inputs.Get().(*input)
	in.set(frame, e.arrived)
	in.waiting, in.caughtUp = e.waiting, e.caughtUp
	return in
}

// push queues an input. Even one that is no message gets a digest, so that the intake meets them all in order.
func (e *edge) push(in *input) {
	pushed := e.pushed.Load()
	switch {
	case e.burst.join(in, pushed+1):
	case in.sound():
		e.digests = in.msg.AppendDigest(e.digests)
	default:
		e.digests = append(e.digests, blank...)
	}
	copy(e.digests[len(e.digests)-4:], e.ticket[:])
	e.queue[pushed%uint64(len(e.queue))] = in
	e.pushed.Add(1)
}

// pop returns the next input to be handled. It is valid until the next pop.
func (e *edge) pop() *input {
	taken := e.taken.Load()
	if taken > 0 {
		inputs.Put(e.queue[(taken-1)%uint64(len(e.queue))])
	}
	taken = e.taken.Add(1)
	if left := e.pushed.Load() - taken; left == 0 || left == queueLength/4 {
		e.roomy.Send()
	}
	return e.queue[(taken-1)%uint64(len(e.queue))]
}

// Write discards: every message reaches the member through the journal and the gate.
func (e *edge) Write(p []byte) (int, error) { return len(p), nil }

// Close is how QuickFIX/Go says that it is done. The socket stays open until the gate has drained.
func (e *edge) Close() error {
	e.link.end("the Logon was not accepted")
	close(e.closed)
	return nil
}

func (e *edge) LocalAddr() net.Addr { return doorAddress }
