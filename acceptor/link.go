package acceptor

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/quickfixgo/quickfix"

	"fixvenue/internal/marketdata"
	"fixvenue/internal/wake"
	"fixvenue/session"
)

// link is one authenticated connection. QuickFIX/Go's reader runs the edge, and its session goroutine the intake.
// One goroutine delivers reports, one market data, and one writes what has passed the gate.
type link struct {
	member     *member
	sock       *socket
	line       *session.Line
	ctx        context.Context //nolint:containedctx // QuickFIX/Go's callbacks carry none
	cancel     context.CancelFunc
	edge       *edge
	intake     *intake
	subscriber *marketdata.Subscriber

	asked    time.Time   // when its Logon arrived
	loggedOn atomic.Bool // the Logon has been answered
	draining atomic.Bool // no more requests are taken
	cause    atomic.Pointer[string]

	sending  sync.Mutex
	sentinel *quickfix.Message
	send     func() // what the sentinel stands for
}

const (
	// answerWait is how long a Logout waits for the answers to requests in flight.
	answerWait = 3 * time.Second
	// logoutWait is how long the member has to answer a Logout, and then to read the last bytes.
	logoutWait = 2 * time.Second
)

func newLink(ctx context.Context, m *member, sock *socket, line *session.Line, logon *input) *link {
	l := &link{member: m, sock: sock, line: line, asked: time.Unix(0, int64(logon.Time)), sentinel: quickfix.NewMessage()}
	l.ctx, l.cancel = context.WithCancel(ctx)
	l.sentinel.Header.SetString(35, "8")
	l.edge = newEdge(l, logon)
	l.subscriber = m.acceptor.desk.Subscriber()
	l.intake = newIntake(l)
	return l
}

// run serves the connection until it ends, and logs the member out when stop does.
func (l *link) run(stop context.Context) {
	defer func() { <-l.member.turn }()
	defer l.line.Close()
	var helpers sync.WaitGroup
	helpers.Go(l.deliver)
	helpers.Go(l.inform)
	helpers.Go(func() {
		var reset <-chan time.Time
		if _, next := l.member.acceptor.schedule.Resets(l.asked); !next.IsZero() {
			reset = time.After(time.Until(next))
		}
		select {
		case <-reset:
			l.dismiss("scheduled reset: log on again with MsgSeqNum (34) 1")
		case <-stop.Done():
			l.dismiss(context.Cause(stop).Error())
		case <-l.ctx.Done():
		}
	})
	l.member.door.conns <- l.edge

	interrupt := context.AfterFunc(l.ctx, l.sock.abort)
	err := l.line.Pump(l.ctx, l.sock)
	interrupt()
	if err != nil {
		l.end(err.Error())
		l.sock.abort()
	}
	l.cancel()
	_ = l.sock.SetReadDeadline(time.Now())
	<-l.edge.closed
	helpers.Wait()
}

// blame records why the connection is ending, unless that is known already.
func (l *link) blame(cause string) { l.cause.CompareAndSwap(nil, &cause) }

// end stops taking and reporting at once, and gives the gate a little time to drain.
func (l *link) end(cause string) {
	l.blame(cause)
	cause = *l.cause.Load()
	if l.line.End(cause) {
		l.member.acceptor.logger.Info("disconnected", "session", l.member.CompID, "reason", cause)
		time.AfterFunc(logoutWait, l.cancel)
	}
}

// dismiss takes no more requests, answers those in flight, and logs the member out. It returns once the line has ended.
func (l *link) dismiss(reason string) {
	l.draining.Store(true)
	l.blame(reason)
	// The send lock is held throughout a resend, which goes at the member's pace.
	defer time.AfterFunc(answerWait+logoutWait, func() { l.end(reason) }).Stop()
	if l.loggedOn.Load() {
		l.awaitAnswers()
		l.withSendLock(func() { l.line.LogOut(reason) })
		_ = wake.Sleep(l.ctx, logoutWait)
	}
	l.end(reason)
}

func (l *link) awaitAnswers() {
	ctx, cancel := context.WithTimeout(l.ctx, answerWait)
	defer cancel()
	_ = l.line.AwaitAnswers(ctx) // those that are late go out after the next logon
}

// deliver turns the member's events into reports, a batch at a time.
func (l *link) deliver() {
	var (
		batch session.Reports
		err   error
	)
	report := func() { err = l.line.Report(&batch) }
	for err == nil {
		if err = l.line.AwaitReports(l.ctx, &batch); err == nil {
			l.withSendLock(report)
		}
	}
	l.fail(err)
}

// resend sends messages first to last again. Nothing else may be sent meanwhile.
func (l *link) resend(first, last uint64) error {
	err := l.line.Resend(l.ctx, first, last)
	if err != nil {
		l.fail(err)
	}
	return err
}

// fail ends the connection because the journal or the events could not be read.
func (l *link) fail(err error) {
	if !errors.Is(err, session.ErrEnded) && l.ctx.Err() == nil {
		l.member.acceptor.logger.Error("cannot serve a session", "session", l.member.CompID, "error", err)
		l.end(err.Error())
	}
}

// withSendLock runs send while QuickFIX/Go can number no message of its own, by offering it a sentinel that ToApp
// turns down. Its own queue for messages from other goroutines spins, and manages about 90 requests a second.
func (l *link) withSendLock(send func()) {
	l.sending.Lock()
	defer l.sending.Unlock()
	l.send = send
	_ = quickfix.SendToTarget(l.sentinel, l.member.id) // always ErrDoNotSend
}
