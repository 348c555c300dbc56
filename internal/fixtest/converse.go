package fixtest

import (
	"errors"
	"fmt"
	"io"
)

func (m *Member) must(err error) {
	m.venue.t.Helper()
	if err != nil {
		m.venue.t.Fatalf("%s: %v", m.CompID, err)
	}
}

// Send composes messages and sends them in one write, connecting first if need be.
func (m *Member) Send(messages ...string) {
	m.venue.t.Helper()
	var wire []byte
	for _, fields := range messages {
		wire = append(wire, m.Compose(fields)...)
	}
	if !m.Connected() {
		m.Connect()
	}
	m.must(m.Write(wire))
}

// Expect returns the very next message, which must match a pattern.
func (m *Member) Expect(pattern string) Message {
	m.venue.t.Helper()
	msg, err := m.Read()
	if err != nil {
		m.must(fmt.Errorf("want %s: %w", pattern, err))
	}
	m.must(msg.Match(pattern))
	return msg
}

// SkipTo reads until a message matches a pattern, and returns all that it read.
func (m *Member) SkipTo(pattern string) (read []Message) {
	m.venue.t.Helper()
	for {
		if read = append(read, m.Expect("")); read[len(read)-1].Match(pattern) == nil {
			return read
		}
	}
}

// ExpectSilence shows by a TestRequest that the venue has handled all that was sent, and has nothing to say of it
// so far. A report that a book has yet to make can still come.
func (m *Member) ExpectSilence() {
	m.venue.t.Helper()
	id := fmt.Sprintf("112=silence-%d", m.NextOut)
	m.Send("35=1 " + id)
	m.Expect("35=0 " + id)
}

// ExpectClose waits for the venue to close the connection, with nothing more to say.
func (m *Member) ExpectClose() {
	m.venue.t.Helper()
	if msg, err := m.Read(); !errors.Is(err, io.EOF) {
		m.must(errors.Join(fmt.Errorf("want the connection closed, got %q", msg), err))
	}
	m.hangUp()
}

// LogOn sends a Logon with any further fields, and returns its answer.
func (m *Member) LogOn(fields string) Message {
	m.venue.t.Helper()
	m.Send("35=A " + fields)
	return m.Expect("35=A")
}

// LogOut leaves in good order. The venue answers every request first, so this shows that no answer was overlooked.
func (m *Member) LogOut() {
	m.venue.t.Helper()
	m.Send("35=5")
	m.Expect("35=5")
	m.ExpectClose()
}

// Disconnect leaves without a Logout, and waits until the venue has noticed.
func (m *Member) Disconnect() {
	m.venue.t.Helper()
	m.must(m.CloseWrite())
	m.ExpectClose()
}

// Resend asks for messages first to last, checks that the answer covers just those, in order and with nothing in
// between, and returns it less its gap fills. New messages that come before the answer are left in Received.
func (m *Member) Resend(first, last uint64) (resent []Message) {
	m.venue.t.Helper()
	m.Send(fmt.Sprintf("35=2 7=%d 16=%d", first, last))
	next := first
	for next <= last {
		msg := m.Expect("")
		if next == first && msg.Get(43) != "Y" {
			continue
		}
		m.must(msg.Match(fmt.Sprintf("34=%d 43=Y", next)))
		if next = after(msg); msg.Get(35) != "4" {
			resent = append(resent, msg)
		}
	}
	if next != last+1 {
		m.must(fmt.Errorf("a resend up to %d ends at %d", last, next-1))
	}
	return resent
}
