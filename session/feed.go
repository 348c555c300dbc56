package session

import (
	"bytes"
	"sync"
	"sync/atomic"
	"time"

	"fixvenue/book"
	"fixvenue/internal/wake"
	"fixvenue/sequencer"
	"fixvenue/spec/record"
)

// feed follows one shard's events, and notes for each session where its undelivered ones are.
// Its lock comes after every other.
type feed struct {
	keeper  *Keeper
	stream  sequencer.Stream
	owed    atomic.Int64 // the uptime of the first command submitted since events were last read, or zero
	awaited sync.Map     // a chan Outcome for the ID of each operator's command that is waited for

	mu       sync.Mutex
	advanced sync.Cond
	heard    time.Time
	observer func(*book.Event)
	event    book.Event
	toldOf   map[string]bool // the sessions for which this gateway has submitted a Copy
	feedState
}

// feedState is the part of a feed that a checkpoint keeps.
type feedState struct {
	Reader    sequencer.EventReader
	Mailboxes map[string]*mailbox
	board
}

// run is consecutive events for one session.
type run struct {
	first, last book.EventNum
	events      record.Items
}

// firm is the same throughout a run, because the Logon that changes it has an event of no session's.
func (r run) firm() []byte {
	item, _ := r.events.Next()
	return record.FirmOf(item)
}

func newFeed(k *Keeper, shard int) *feed {
	f := &feed{keeper: k, stream: sequencer.Stream{Topic: sequencer.Events, Shard: shard}, toldOf: map[string]bool{}}
	f.Instruments, f.Copies, f.Mailboxes = map[string]Instrument{}, map[string][]string{}, map[string]*mailbox{}
	f.advanced.L = &f.mu
	return f
}

func (f *feed) read(rec sequencer.Record) error {
	f.keeper.unsaved.Add(weigh(rec))
	f.mu.Lock()
	known := len(f.Instruments)
	err := f.sort(rec)
	f.advanced.Broadcast()
	news := len(f.Instruments) > known
	f.mu.Unlock()
	if news {
		f.keeper.route()
	}
	return err
}

func (f *feed) sort(rec sequencer.Record) error {
	before := f.Reader.Last
	events, err := f.Reader.Read(rec)
	if err != nil {
		return err
	}
	f.heard = time.Now()
	f.owed.Store(0)
	p := parcel{From: rec.Offset, To: rec.Offset, Owner: f.Reader.Owner, Before: before, Last: f.Reader.Last, weight: len(rec.Data)}
	return eachRun(events, before+1, func(session []byte, r run) error {
		if len(session) == 0 {
			return f.publish(r.events)
		}
		f.mailbox(session).put(p, r)
		if len(f.Copies) > 0 {
			for _, compID := range f.Copies[string(r.firm())] {
				if compID != string(session) {
					f.mailbox([]byte(compID)).put(p, r)
				}
			}
		}
		return nil
	})
}

func eachRun(events record.Items, first book.EventNum, visit func(session []byte, r run) error) error {
	var session []byte
	current := run{first: first, events: events}
	for number := first; len(events) > 0; number++ {
		rest := events
		item, err := events.Next()
		if err != nil {
			return err
		}
		next := record.SessionOf(item)
		if number > first && !bytes.Equal(next, session) {
			current.events = current.events[:len(current.events)-len(rest)]
			if err := visit(session, current); err != nil {
				return err
			}
			current = run{first: number, events: rest}
		}
		session, current.last = next, number
	}
	if len(current.events) == 0 {
		return nil
	}
	return visit(session, current)
}

func (f *feed) mailbox(session []byte) *mailbox {
	box := f.Mailboxes[string(session)]
	if box == nil {
		box = &mailbox{}
		f.Mailboxes[string(session)] = box
	}
	return box
}

// listen sends mail whenever the session gets events.
func (f *feed) listen(session []byte, mail wake.Signal) *mailbox {
	f.mu.Lock()
	defer f.mu.Unlock()
	box := f.mailbox(session)
	box.mail = mail
	return box
}

// ignore undoes listen, unless a later line is listening by now.
func (f *feed) ignore(box *mailbox, mail wake.Signal) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if box.mail == mail {
		box.mail = nil
		box.forget()
	}
}

// delivered notes that the journal has the session's reports up to an event.
func (f *feed) delivered(session []byte, through book.EventNum) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.mailbox(session).trim(through)
}

func (f *feed) parcelAfter(box *mailbox, reported book.EventNum) (parcel, bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	return box.after(reported)
}

func (f *feed) newest(box *mailbox) book.EventNum {
	f.mu.Lock()
	defer f.mu.Unlock()
	return box.Newest
}
