package standby

import (
	"bytes"

	"fixvenue/book"
	"fixvenue/spec/record"
)

// backlog holds the events that this replica has made and not yet seen published, as one run of bytes. Encoding is
// deterministic, so the bytes are also what any other replica must publish.
type backlog struct {
	confirmed book.EventNum // the last event seen published
	last      book.EventNum // the last event made
	bytes     bytes.Buffer
	pieces    []piece // they cover the bytes, and each fits in a batch
}

// keptBacklog is the largest buffer kept once it is empty.
const keptBacklog = 8 << 20

type piece struct {
	last book.EventNum
	size int
}

func (b *backlog) add(events record.Items, last book.EventNum) {
	b.bytes.Write(events)
	b.pieces = append(b.pieces, piece{last, len(events)})
	b.last = last
}

// confirm removes the events up to last, and reports whether they were the same as those published.
func (b *backlog) confirm(published record.Items, last book.EventNum) bool {
	if !bytes.Equal(b.bytes.Next(len(published)), published) {
		return false
	}
	b.confirmed = last
	size, whole := len(published), 0
	for ; whole < len(b.pieces) && b.pieces[whole].last <= last; whole++ {
		size -= b.pieces[whole].size
	}
	if b.pieces = b.pieces[whole:]; size > 0 {
		b.pieces[0].size -= size
	}
	if b.bytes.Len() == 0 && b.bytes.Cap() > keptBacklog {
		b.bytes = bytes.Buffer{}
	}
	return true
}

// after returns up to limit bytes of the events that follow sent, and the number of the last of them.
// sent is either confirmed or a number that after returned.
func (b *backlog) after(sent book.EventNum, limit int) (record.Items, book.EventNum) {
	var from, size int
	last := sent
	for _, p := range b.pieces {
		if p.last <= sent {
			from += p.size
			continue
		}
		if size+p.size > limit {
			break
		}
		size, last = size+p.size, p.last
	}
	return b.bytes.Bytes()[from : from+size], last
}
