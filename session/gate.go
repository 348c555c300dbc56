package session

import (
	"cmp"
	"context"
	"io"
	"time"

	"fixvenue/book"
	"fixvenue/spec/fix"
	"fixvenue/spec/record"
)

const (
	// pauseReportsAt is how many unwritten bytes make reports wait in the events, behind the member's cursor.
	pauseReportsAt = 1 << 20
	// maxHeld is how many unwritten bytes make everything wait, the member's input too.
	maxHeld = 2 << 20
)

// Send journals a session message that carries the next outbound number.
func (l *Line) Send(message []byte) {
	l.renumber(func(*Session) { l.send(message) })
}

// LogOut sends a Logout, unless one has been sent. Reports stop with it.
func (l *Line) LogOut(text string) {
	l.renumber(func(s *Session) {
		l.encoder.SetTime(time.Now())
		l.send(l.encoder.AppendLogout(nil, s.position.NextOut, text))
	})
}

func (l *Line) send(message []byte) {
	switch string(fix.MsgType(message)) {
	case "A":
		l.greet()
	case "5":
		if l.loggedOut {
			return // the member's Logout was the answer to ours, and needs none
		}
		l.loggedOut, l.reporting = true, false
		l.session.changed.Broadcast()
	}
	l.number(message, 1)
}

// number drafts messages that carry the next count outbound numbers.
func (l *Line) number(messages []byte, count int) {
	p := &l.session.position
	l.hold(&record.Entry{Kind: record.Sent, Time: Now(), Resets: p.Resets, MsgSeqNum: p.NextOut, Data: messages})
	p.NextOut, p.Dialect = p.NextOut+uint64(count), uint8(l.terms.Dialect)
}

// hold drafts an entry, and keeps its data behind the gate until the draft is committed.
func (l *Line) hold(entry *record.Entry) {
	s := l.session
	s.add(entry)
	s.open.wire = append(s.open.wire, entry.Data...)
	l.held += len(entry.Data)
}

// open lets committed bytes through the gate, and returns an empty buffer in exchange.
func (l *Line) open(wire []byte, oldest book.Time) []byte {
	l.oldest = cmp.Or(l.oldest, oldest)
	if len(l.ready) == 0 {
		l.ready, wire = wire, l.ready
	} else {
		l.ready = append(l.ready, wire...)
	}
	l.released.Send()
	return wire[:0]
}

// Pump writes to the member whatever has passed the gate, once it is durable. It returns nil when the line has ended
// and everything is written.
func (l *Line) Pump(ctx context.Context, member io.Writer) error {
	s := l.session
	var out []byte
	for {
		s.mu.Lock()
		if len(out) > 0 {
			l.held -= len(out)
			s.changed.Broadcast()
		}
		out, l.ready = l.ready, out[:0]
		done, oldest, err := l.ended && l.held == 0, l.oldest, s.lost
		l.oldest = 0
		s.mu.Unlock()
		switch {
		case done || err != nil:
			return err
		case len(out) == 0:
			err = l.released.Wait(ctx)
		default:
			start := Now()
			if err = s.keeper.Log.Flush(ctx); err == nil {
				observeSince(s.keeper.meters.flush, start)
				observeSince(s.keeper.meters.total, oldest)
				_, err = member.Write(out)
			}
		}
		if err != nil {
			return err
		}
	}
}
