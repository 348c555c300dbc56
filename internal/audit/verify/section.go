package verify

import (
	"hash/crc32"
	"slices"

	"fixvenue/book"
	"fixvenue/internal/audit/message"
	"fixvenue/spec/fix"
	"fixvenue/spec/record"
)

// sectionReader finds the requests and the books' reports in the journal's sections.
type sectionReader struct {
	at       spot // the last entry read
	shards   int
	messages uint64

	message fix.Message
	refused []uint32
	times   timeReader
}

func (r *sectionReader) read(s *record.Section, visit func(item)) error {
	var before record.Entry
	r.refused = append(r.refused[:0], s.Refused...)
	for entries := s.Entries; len(entries) > 0; {
		entry, err := entries.Next()
		if err != nil {
			return err
		}
		if (entry.Kind == record.Received || entry.Kind == record.Taken) && !entry.Again {
			r.messages++
		}
		switch r.at.time = entry.Time; entry.Kind {
		case record.Taken:
			r.readRequest(&entry, visit)
		case record.Sent, record.Resent:
			for rest := entry.Data; len(rest) > 0; r.messages++ {
				var sent []byte
				if sent, rest = fix.Split(rest); entry.Kind == record.Sent {
					r.readReport(sent, &before, visit)
				}
			}
		}
		before = entry
	}
	return nil
}

func (r *sectionReader) readRequest(entry *record.Entry, visit func(item)) {
	it := item{spot: r.at, kind: request, id: book.RequestID{Resets: entry.Resets, MsgSeqNum: entry.MsgSeqNum}}
	if r.message.Decode(entry.Data, 0) == nil {
		it.hash = hashRequest(it.id, &r.message.Command)
	}
	first, end := entry.Shard, entry.Shard+1
	if entry.Shard == record.AllShards {
		first, end = 0, r.shards
	}
	for it.shard = first; it.shard < end; it.shard++ {
		visit(it)
	}
}

func (r *sectionReader) readReport(report []byte, before *record.Entry, visit func(item)) {
	switch string(fix.MsgType(report)) {
	case "8":
		// A gateway's own refusals have ExecIDs above every shard's.
		if id, hash, ok := readExecution(report); ok && id/book.IDsPerShard < book.ExecID(r.shards) {
			visit(item{r.at, execution, int(id / book.IDsPerShard), book.RequestID{MsgSeqNum: uint64(id)}, hash, r.times.read(report)})
		}
	case "9":
		if clOrdID := fix.Get(report, message.ClOrdID); !r.refusedHere(before, clOrdID) {
			visit(item{spot: r.at, kind: cancelReject, hash: hashCancelReject(clOrdID)})
		}
	}
}

// refusedHere reports whether an OrderCancelReject is the gateway's own. If so, it follows its request at once,
// and the section lists the ClOrdID.
func (r *sectionReader) refusedHere(before *record.Entry, clOrdID []byte) bool {
	i := slices.Index(r.refused, crc32.ChecksumIEEE(clOrdID))
	if before.Kind != record.Received || i < 0 {
		return false
	}
	r.refused = slices.Delete(r.refused, i, i+1)
	return true
}
