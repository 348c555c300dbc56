package acceptor

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"time"

	"github.com/quickfixgo/quickfix"

	"fixvenue/session"
	"fixvenue/spec/fix"
	"fixvenue/spec/record"
)

const (
	// maxHeartBtInt, in seconds, bounds how long a dead connection can hold a session.
	maxHeartBtInt = 3600
	// maxClockSkew is how far SendingTime may be from our clock.
	maxClockSkew = 2 * time.Minute
	// clockMargin is how much later than we QuickFIX/Go may look at the clock.
	clockMargin = time.Second
	// handOver is how long a Logon waits for the session's last connection to finish closing.
	handOver = time.Second
	// maxRefusedBytes is how much the journal keeps of what a refused connection sent.
	maxRefusedBytes = 1 << 10
	maxForeignBytes = 16
)

// admit reads and checks a connection's Logon. QuickFIX/Go never sees one that fails, because refusing it there
// would use up a sequence number each way, and let a stranger put a member out of step.
func (a *Acceptor) admit(ctx, stop context.Context, sock *socket) *link {
	frame, err := a.firstFrame(stop, sock)
	if len(frame) == 0 && (errors.Is(err, io.EOF) || stop.Err() != nil) {
		return nil // a probe of the port
	}
	if !a.guard.Attempt(stop, sock.address().Addr()) {
		return nil // journalling each one would be what the limit is there to prevent
	}
	first := &input{}
	first.set(frame, session.Now())
	if err == nil {
		err = first.decode(0) // in the dialect that it names
	}
	msg := &first.msg
	m := a.roll.find(string(msg.SenderCompID))
	switch {
	case err != nil:
	case !first.is("A"):
		err = errors.New("the first message must be a Logon (35=A)")
	case m == nil:
		err = denial("no session has this SenderCompID (49)")
	default:
		var l *link
		if l, err = m.connect(ctx, stop, sock, first); err == nil {
			return l
		}
	}
	a.refuse(stop, sock, first, err)
	return nil
}

func (a *Acceptor) firstFrame(stop context.Context, sock *socket) ([]byte, error) {
	defer context.AfterFunc(stop, sock.abort)()
	_ = sock.SetReadDeadline(time.Now().Add(a.port.LogonTimeout))
	for {
		if frame, err := sock.frame(); len(frame) > 0 {
			sock.framer.Patient = true // from here on, garbled bytes do not end the connection
			return frame, errors.Join(err, sock.SetReadDeadline(time.Time{}))
		}
		if err := sock.fill(); errors.Is(err, os.ErrDeadlineExceeded) {
			return sock.unread, fmt.Errorf("no Logon within %s", a.port.LogonTimeout)
		} else if err != nil {
			return sock.unread, err
		}
	}
}

// checkLogon passes only a Logon that is the member's own, and that QuickFIX/Go will answer.
func (m *member) checkLogon(ctx context.Context, sock *socket, msg *fix.Message) error {
	if err := m.authenticate(ctx, sock, msg); err != nil {
		return err
	}
	logon := &msg.Logon
	switch {
	case m.standing.Disabled:
		return errDisabled
	case string(msg.BeginString) != m.Version.BeginString():
		return fmt.Errorf("BeginString (8) must be %s for this session", m.Version.BeginString())
	case msg.Reject != nil:
		return errors.New(msg.Reject.Text)
	case m.Version == fix.FIX50SP2 && !slices.Contains([]string{"9", fix.FIX50SP2.String()}, string(logon.DefaultApplVerID)):
		return errors.New("DefaultApplVerID (1137) must be 9, for FIX 5.0 SP2")
	case logon.HeartBtInt < 1 || logon.HeartBtInt > maxHeartBtInt:
		return fmt.Errorf("HeartBtInt (108) must be from 1 to %d", maxHeartBtInt)
	case logon.Reset && msg.MsgSeqNum != 1:
		return fmt.Errorf("MsgSeqNum (34) must be 1 when ResetSeqNumFlag (141) is Y, not %d", msg.MsgSeqNum)
	case !timely(msg.Raw):
		// QuickFIX/Go would reset the numbers first, and then close without a word.
		return fmt.Errorf("SendingTime (52) must be in UTC and within %s of the venue's clock, which reads %s",
			maxClockSkew, quickfix.FIXUTCTimestamp{Time: time.Now()}.Write())
	}
	return nil
}

func timely(message []byte) bool {
	var sent quickfix.FIXUTCTimestamp
	return sent.Read(fix.Get(message, 52)) == nil && time.Since(sent.Time).Abs() < maxClockSkew-clockMargin
}

// keptOf returns how much of a refused connection's bytes the journal is to have. Only FIX's secrets are masked, so
// of another protocol, such as an API call sent to the wrong port, it has just enough to tell which that is.
func keptOf(sent []byte) int {
	if bytes.Contains(sent, []byte("8=FIX")) && !httpRequest.Match(sent) {
		return maxRefusedBytes
	}
	return maxForeignBytes
}

var httpRequest = regexp.MustCompile(`^[A-Z]+ \S+ HTTP/`)

// refuse journals a connection that did not log on, and tells it why where that is safe. The Logout is outside the
// session's numbering, and some engines count it anyway. So it goes only to an engine that starts from 1.
func (a *Acceptor) refuse(stop context.Context, sock *socket, first *input, reason error) {
	if !a.guard.Journals(sock.address().Addr()) {
		return
	}
	msg := &first.msg
	compID := msg.SenderCompID[:min(len(msg.SenderCompID), 64)]
	a.logger.Warn("refused a connection", "address", sock.address(), "session", string(compID), "reason", reason)
	var (
		entries []record.Entry
		logout  []byte
	)
	if len(first.raw) > 0 {
		entry := record.Entry{Kind: first.kind, Time: first.Time, Data: first.masked().Data}
		if kept := keptOf(entry.Data); kept < len(entry.Data) {
			entry.Kind, entry.Data = record.Garbled, fmt.Appendf(entry.Data[:kept], "… (%d bytes)", len(first.raw))
		}
		entries = append(entries, entry)
	}
	entries = append(entries, record.Entry{Kind: record.Refused, Time: session.Now(), Data: fmt.Appendf(nil, "%s: %s", sock.address(), reason)})
	if first.kind == record.Received && len(compID) > 0 && (msg.MsgSeqNum == 1 || msg.Logon.Reset) {
		encoder := fix.NewEncoder(fix.DialectOf(msg.BeginString), a.compID, string(compID), fix.Millis)
		encoder.SetTime(time.Now())
		logout = encoder.AppendLogout(nil, 1, "Logon refused: "+public(reason))
		entries = append(entries, record.Entry{Kind: record.Sent, Time: session.Now(), MsgSeqNum: 1, Data: logout})
	}
	if a.keeper.Note(stop, compID, entries...) == nil && logout != nil {
		_, _ = sock.Write(logout)
	}
}
