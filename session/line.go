package session

import (
	"context"
	"errors"
	"sync"

	"fixvenue/book"
	"fixvenue/internal/wake"
	"fixvenue/spec/fix"
	"fixvenue/spec/record"
)

// Line is one connection's use of a session. A method that adds to the journal waits for room, and does nothing
// once the line has ended.
type Line struct {
	session  *Session
	terms    Terms
	began    book.Time
	released wake.Signal // the gate has bytes, or the line has ended
	mail     wake.Signal // a shard has events for the session
	cursors  []cursor    // by shard; only the delivering goroutine uses them
	turn     int         // the shard to look at first

	// charging is held while the budget is asked, since a resend and market data both draw on it.
	charging sync.Mutex
	unbilled int // bytes charged, less the blocks paid for

	// numbering is held from reading the next outbound number to using it. It comes before the session's lock.
	numbering sync.Mutex
	encoder   *fix.Encoder
	scratch   []byte
	event     book.Event

	// These are under the session's lock.
	ended     bool
	greeted   bool      // the books have been told of the line
	reporting bool      // between a Logon's answer and the next Logon or Logout
	loggedOut bool      // we have sent a Logout
	held      int       // bytes drafted and not yet written
	ready     []byte    // bytes committed and not yet written
	oldest    book.Time // the arrival of the first request that they answer, or zero
}

// Terms is how a connection uses its session.
type Terms struct {
	Address            string
	Firm               string
	Dialect            fix.Dialect
	Resetting          bool // its Logon asks for a reset
	Encoder            *fix.Encoder
	InFlight           func(held int) (limit int)
	CancelOnDisconnect bool
	Trading            *book.Control // the firm and terms to tell the books; nil for a session that does not trade
	CopyOf             string        // the firm whose reports it gets, if it is a drop copy
	Arrived            book.Time     // when its Logon did
	LastReset          book.Time     // the last scheduled by then; numbers from before it start again
	Budget             Budget        // nil for none
}

// Budget is the session's throttle, as far as a line has to know it.
type Budget interface {
	// Spent says how much is used as a line ends. Resume is given that when the next begins, on whichever gateway.
	Spent() []byte
	Resume(spent []byte)
	// Answered counts orders and replaces that a book has accepted, and has refused for a fault of the member's.
	Answered(accepted, rejected int)
	// Resending waits until another block of the journal may be read for a resend.
	Resending(ctx context.Context) error
}

// ErrEnded means that the line has ended.
var ErrEnded = errors.New("the connection has ended")

// connect returns once the journal has the connection. That proves the session is still ours, before its numbers are used.
func (s *Session) connect(ctx context.Context, terms Terms) (*Line, error) {
	l := &Line{session: s, terms: terms, began: Now(), encoder: terms.Encoder, released: wake.New(), mail: wake.New()}
	s.mu.Lock()
	err := s.awaitEmptyDraft(ctx)
	p := &s.position
	due := p.Began < terms.LastReset || p.Began == 0 && p.NextOut == 1
	if p.NextOut > 1 && p.Dialect != uint8(terms.Dialect) && !terms.Resetting && !due {
		err = errors.New("the session's FIX version has changed, so nothing earlier could be resent; log on with 141=Y")
	}
	if err = errors.Join(err, s.lost); err != nil {
		s.mu.Unlock()
		return nil, err
	}
	s.line = l
	if terms.Budget != nil && len(s.position.Spent) > 0 {
		terms.Budget.Resume(s.position.Spent)
	}
	if p.Spent = nil; terms.Trading == nil || len(p.Firm) == 0 { // otherwise it changes when the books are told
		p.Firm = []byte(terms.Firm)
	}
	for shard, f := range s.keeper.feeds {
		l.cursors = append(l.cursors, cursor{line: l, feed: f, box: f.listen(s.name, l.mail), reported: s.position.Cursors[shard].Event})
	}
	s.add(&record.Entry{Kind: record.Connected, Time: Now(), Data: []byte(terms.Address)})
	if due {
		s.reset(terms.Arrived)
	}
	if err := s.unlockAndAwait(ctx); err != nil {
		l.End(err.Error())
		l.Close()
		return nil, err
	}
	return l, nil
}

// greet tells the books of the line, with the answer to its Logon and before any request. A Logon that is turned down
// must not count, or an engine that keeps trying would keep its orders past their grace. The caller holds the session's lock.
func (l *Line) greet() {
	if l.greeted {
		return
	}
	l.greeted, l.session.position.Firm = true, []byte(l.terms.Firm)
	if l.terms.Trading != nil || l.terms.CancelOnDisconnect {
		l.session.tellBooks(book.Command{Kind: book.Logon, CancelOnDisconnect: l.terms.CancelOnDisconnect, Control: l.terms.Trading})
	}
}

// End journals the disconnect. Nothing is taken or numbered after it, but what the gate holds may still be written.
// It reports whether this call ended the line.
func (l *Line) End(reason string) bool {
	s := l.session
	s.mu.Lock()
	if l.ended {
		s.mu.Unlock()
		return false
	}
	l.ended = true
	s.add(&record.Entry{Kind: record.Disconnected, Time: Now(), Data: []byte(reason)})
	if l.terms.Budget != nil {
		s.position.Spent = l.terms.Budget.Spent()
	}
	if l.terms.CancelOnDisconnect {
		s.abandonShaped()
		s.tellBooks(book.Command{Kind: book.Disconnect})
	}
	s.changed.Broadcast()
	s.unlock()
	l.released.Send()
	return true
}

// Close frees the session for its next line. The line must have ended.
func (l *Line) Close() {
	s := l.session
	s.mu.Lock()
	defer s.mu.Unlock()
	s.line, s.open.wire = nil, s.open.wire[:0]
	for i := range l.cursors { // a copy would read what only the delivering goroutine may
		l.cursors[i].feed.ignore(l.cursors[i].box, l.mail)
	}
}

// lock takes the session's lock once there is room to add to the draft, unless the line ends first.
func (l *Line) lock() bool {
	s := l.session
	s.mu.Lock()
	for !l.ended && (len(s.open.entries) >= maxDraft || l.held >= maxHeld) {
		s.changed.Wait()
	}
	if l.ended {
		s.mu.Unlock()
		return false
	}
	return true
}

// renumber runs a change to the draft that moves the outbound number, unless the line has ended.
func (l *Line) renumber(change func(*Session)) {
	l.numbering.Lock()
	defer l.numbering.Unlock()
	if l.lock() {
		defer l.session.unlock()
		change(l.session)
	}
}
