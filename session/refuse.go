package session

import (
	"hash/crc32"
	"slices"
	"sync/atomic"
	"time"

	"fixvenue/book"
	"fixvenue/spec/record"
)

// refusedIDs is checksums of the ClOrdIDs that gateways have lately refused without asking a book, oldest first.
// If the member resends one because the refusal never reached it, the book is told to refuse it too. Otherwise an
// order could be both rejected and live.
type refusedIDs []uint32

// maxRefusedIDs is more refusals than the gate and the sockets can hold unread.
const maxRefusedIDs = 1 << 15

func (r *refusedIDs) add(sums ...uint32) {
	if *r = append(*r, sums...); len(*r) >= 2*maxRefusedIDs {
		*r = slices.Delete(*r, 0, len(*r)-maxRefusedIDs)
	}
}

func (r *refusedIDs) has(clOrdID []byte) bool {
	return slices.Contains(*r, crc32.ChecksumIEEE(clOrdID))
}

// Refuse answers an order, a cancel or a replace without sequencing it. The request, its answer and the use of its
// number are one step. The caller keeps QuickFIX/Go from numbering a message meanwhile.
func (l *Line) Refuse(in Inbound, cmd *book.Command, reason book.Reason, detail string) {
	l.renumber(func(s *Session) {
		s.add(&record.Entry{Kind: record.Received, Time: in.Time, Data: in.Data, Again: in.Again})
		cmd.Time = in.Time
		l.encoder.SetTime(time.Now())
		l.scratch = l.encoder.AppendRefusal(l.scratch[:0], s.position.NextOut, cmd, nextExecID(in.Time), reason, detail)
		l.number(l.scratch, 1)
		s.position.NextIn = in.MsgSeqNum + 1
		s.remember(cmd.ClOrdID)
	})
}

// Reject is Send for a Reject that uses up a message's number. The two are one step, so no crash leaves a message
// rejected and yet still expected. clOrdID is that of an order or a replace.
func (l *Line) Reject(message []byte, nextIn uint64, clOrdID []byte) {
	l.renumber(func(s *Session) {
		l.number(message, 1)
		if s.position.NextIn = nextIn; len(clOrdID) > 0 {
			s.remember(clOrdID)
		}
	})
}

func (s *Session) remember(clOrdID []byte) {
	sum := crc32.ChecksumIEEE(clOrdID)
	s.refused.add(sum)
	s.open.refused = append(s.open.refused, sum)
}

var lastExecID atomic.Int64

// nextExecID is the time in nanoseconds, made unique. That is above every ExecID that a book gives out.
func nextExecID(now book.Time) book.ExecID {
	for {
		last := lastExecID.Load()
		if next := max(last+1, int64(now)); lastExecID.CompareAndSwap(last, next) {
			return book.ExecID(next)
		}
	}
}
