package acceptor

import (
	"errors"
	"time"

	"github.com/quickfixgo/quickfix"
)

// application, store and eventLog are the three interfaces through which QuickFIX/Go calls a member's current link.
type (
	application struct{ *member }
	store       struct{ *member }
	eventLog    struct{ *member }
)

func (application) OnCreate(quickfix.SessionID) {}

func (a application) ToAdmin(msg *quickfix.Message, _ quickfix.SessionID) {
	if msg.IsMsgTypeOf("3") {
		a.current.Load().intake.complete(msg)
	}
}

func (a application) OnLogon(quickfix.SessionID) {
	l := a.current.Load()
	a.acceptor.logger.Info("logged on", "session", a.CompID, "address", l.sock.address())
	l.intake.resendExpected()
	l.line.SetReporting(true)
}

func (a application) OnLogout(quickfix.SessionID) { a.current.Load().intake.leave() }

func (a application) ToApp(msg *quickfix.Message, _ quickfix.SessionID) error {
	l := a.current.Load()
	if msg == l.sentinel {
		l.send()
		return quickfix.ErrDoNotSend
	}
	l.intake.complete(msg) // QuickFIX/Go's only application message is a BusinessMessageReject
	return nil
}

func (a application) FromAdmin(msg *quickfix.Message, _ quickfix.SessionID) quickfix.MessageRejectError {
	if t := a.current.Load().intake; t.find(msg) {
		return t.admin()
	}
	return nil
}

func (a application) FromApp(msg *quickfix.Message, _ quickfix.SessionID) quickfix.MessageRejectError {
	if t := a.current.Load().intake; t.find(msg) {
		return t.takeBurst()
	}
	return nil
}

func (s store) Create(quickfix.SessionID) (quickfix.MessageStore, error) { return s, nil }

func (s store) NextTargetMsgSeqNum() int { return int(s.current.Load().intake.nextIn) }

func (s store) NextSenderMsgSeqNum() int {
	_, out := s.current.Load().line.Numbers()
	return int(out)
}

func (s store) IncrNextTargetMsgSeqNum() error {
	s.current.Load().intake.consume()
	return nil
}

func (s store) SetNextTargetMsgSeqNum(next int) error {
	s.current.Load().intake.expect(uint64(next))
	return nil
}

func (s store) SaveMessageAndIncrNextSenderMsgSeqNum(_ int, message []byte) error {
	s.current.Load().intake.send(message)
	return nil
}

// IterateMessages is called with QuickFIX/Go's resend lock held. It serves the resend itself and hands back no
// message, because QuickFIX/Go would gap-fill Rejects and any number that is missing.
func (s store) IterateMessages(first, last int, _ func([]byte) error) error {
	if first > last {
		return nil
	}
	return s.current.Load().resend(uint64(first), uint64(last))
}

func (s store) Reset() error {
	s.current.Load().intake.reset()
	return nil
}

// With the settings in newMember, QuickFIX/Go has no use for the rest of its store.

func (store) IncrNextSenderMsgSeqNum() error         { return errors.ErrUnsupported }
func (store) SetNextSenderMsgSeqNum(int) error       { return errors.ErrUnsupported }
func (store) SaveMessage(int, []byte) error          { return errors.ErrUnsupported }
func (store) GetMessages(int, int) ([][]byte, error) { return nil, errors.ErrUnsupported }
func (store) CreationTime() time.Time                { return time.Time{} }
func (store) SetCreationTime(time.Time)              {}
func (store) Refresh() error                         { return nil }
func (store) Close() error                           { return nil }

func (e eventLog) Create() (quickfix.Log, error)                             { return e, nil }
func (e eventLog) CreateSessionLog(quickfix.SessionID) (quickfix.Log, error) { return e, nil }

func (e eventLog) OnIncoming(digest []byte) {
	l := e.current.Load()
	if l == nil || !l.edge.owns(digest) {
		l = e.next.Load()
		e.current.Store(l)
	}
	l.intake.arrive(digest)
}

func (eventLog) OnOutgoing([]byte)       {}
func (eventLog) OnEvent(string)          {}
func (eventLog) OnEventf(string, ...any) {}
