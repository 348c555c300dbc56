package record

import "fixvenue/book"

// Entry is one thing that happened on a session.
type Entry struct {
	Kind      EntryKind
	Time      book.Time
	Resets    uint64 // Taken and Sent
	MsgSeqNum uint64 // Taken, and the first message of Sent
	Shard     int    // Taken
	Data      []byte
	Again     bool // the message came ahead of its turn, and was entered then as Received
}

// AllShards is the Shard of a request that goes to every one.
const AllShards = 1<<16 - 1

// EntryKind says what an entry's data is. The numbers are stored in the log.
type EntryKind uint8

// The kinds of entry.
const (
	Received     EntryKind = 1 // a message that did not become a command
	Taken        EntryKind = 2 // a request, to be sequenced
	Garbled      EntryKind = 3 // bytes that are no message
	Sent         EntryKind = 4 // one or more messages
	Resent       EntryKind = 5 // one or more messages with 43=Y
	Reset        EntryKind = 6
	Connected    EntryKind = 7  // the member's address
	Disconnected EntryKind = 8  // the reason
	Refused      EntryKind = 9  // the address and the reason
	Owned        EntryKind = 10 // the gateway's name
	Notice       EntryKind = 11 // a line of text: a warning, a trip or a recovery
	Setting      EntryKind = 12 // an operator's change, as JSON
	Skipped      EntryKind = 13 // an operator has moved the next outbound number up to MsgSeqNum
)

// Entries is a run of encoded entries.
type Entries []byte

// AppendEntry adds e to a run of entries.
func AppendEntry(dst Entries, e *Entry) Entries {
	dst, start := begin(dst, entriesField)
	dst = putInt(dst, 1, e.Kind)
	dst = putFixed(dst, 2, e.Time)
	dst = putInt(dst, 3, e.Resets)
	dst = putInt(dst, 4, e.MsgSeqNum)
	dst = putInt(dst, 5, e.Shard)
	dst = putBool(dst, 7, e.Again)
	return end(putBytes(dst, 6, e.Data), start)
}

// Next removes the first entry and returns it.
func (entries *Entries) Next() (Entry, error) {
	item, err := cut((*[]byte)(entries), entriesField)
	if err != nil {
		return Entry{}, err
	}
	var e Entry
	f := fields{rest: item}
	for f.next() {
		switch f.num {
		case 1:
			e.Kind = EntryKind(f.value)
		case 2:
			e.Time = book.Time(f.value)
		case 3:
			e.Resets = f.value
		case 4:
			e.MsgSeqNum = f.value
		case 5:
			e.Shard = int(f.value)
		case 6:
			e.Data = f.bytes
		case 7:
			e.Again = f.value != 0
		}
	}
	return e, f.err
}
