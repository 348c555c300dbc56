package acceptor

import (
	"sync"

	"fixvenue/book"
	"fixvenue/session"
	"fixvenue/spec/fix"
	"fixvenue/spec/record"
)

// input is one thing that the edge found on the wire.
type input struct {
	session.Inbound                  // what the journal gets
	kind            record.EntryKind // Received, Garbled, or zero for nothing
	waiting         book.Time        // since when it may have been there to read
	caughtUp        book.Time        // when the venue last had nothing to read, before it
	raw             []byte
	msg             fix.Message // if Received
	fatal           string      // why the connection must end with it
	followers       int         // in its burst
}

// inputs is shared by all connections, so that memory and cache follow the traffic and not the number of members.
var inputs = sync.Pool{New: func() any { return new(input) }}

// set makes the input a copy of frame, garbled until it is decoded.
func (in *input) set(frame []byte, at book.Time) {
	in.raw, in.waiting, in.followers = append(in.raw[:0], frame...), at, 0
	in.kind, in.Inbound, in.fatal = record.Garbled, session.Inbound{Time: at, Data: in.Data[:0]}, ""
}

func (in *input) decode(dialect fix.Dialect) error {
	err := in.msg.Decode(in.raw, dialect)
	if err == nil {
		in.kind, in.MsgSeqNum, in.Data = record.Received, in.msg.MsgSeqNum, in.msg.AppendMasked(in.Data[:0])
	}
	return err
}

// masked returns the input as the journal may hold it.
func (in *input) masked() session.Inbound {
	if in.kind == record.Garbled {
		in.Data = fix.Mask(in.Data[:0], in.raw)
	}
	return in.Inbound
}

// sound reports whether the input is a message that QuickFIX/Go may be shown.
func (in *input) sound() bool { return in.kind == record.Received && in.fatal == "" }

func (in *input) is(msgType string) bool { return string(in.msg.MsgType) == msgType }
