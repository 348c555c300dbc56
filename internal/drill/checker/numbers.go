package checker

import (
	"cmp"
	"slices"

	"fixvenue/internal/drill/trader"
)

// checkNumbers holds each sequence number to one message, however often it is sent.
func (f *findings) checkNumbers(h *trader.History) {
	first := make(map[uint64]*trader.Message, len(h.Messages))
	var highest uint64 // the number after all those seen so far
	for i := range h.Messages {
		m := &h.Messages[i]
		switch earlier := first[m.MsgSeqNum]; {
		case !m.PossDup && m.MsgSeqNum < highest:
			f.add(NumberReused, h.CompID, "%+v is sent as new, though the numbers had reached %d", *m, highest-1)
		case m.GapFill():
		case earlier == nil:
			first[m.MsgSeqNum] = m
		case earlier.Digest != m.Digest:
			f.add(ResendDiffers, h.CompID, "%+v was first %+v", *m, *earlier)
		}
		highest = max(highest, m.End())
	}
	f.checkGapFills(h, first)
	if missing := firstMissing(h.Messages); missing < highest {
		f.add(Gap, h.CompID, "message %d never came", missing)
	}
	for _, reread := range h.Rereads {
		if missing := firstMissing(h.Messages[reread.From:reread.To]); missing <= reread.Through {
			f.add(ResendShort, h.CompID, "message %d is not in the resend of 1 to %d", missing, reread.Through)
		}
	}
}

func (f *findings) checkGapFills(h *trader.History, first map[uint64]*trader.Message) {
	var kept []uint64
	for number, m := range first {
		if m.Report() || m.Reject() {
			kept = append(kept, number)
		}
	}
	slices.Sort(kept)
	for _, m := range h.Messages {
		if !m.GapFill() {
			continue
		}
		if i, _ := slices.BinarySearch(kept, m.MsgSeqNum); i < len(kept) && kept[i] < m.End() {
			f.add(ReportGapFilled, h.CompID, "the gap fill from %d to %d hides report %d", m.MsgSeqNum, m.NewSeqNo, kept[i])
		}
	}
}

// firstMissing returns the lowest number that no message stands for.
func firstMissing(messages []trader.Message) uint64 {
	messages = slices.Clone(messages)
	slices.SortFunc(messages, func(a, b trader.Message) int { return cmp.Compare(a.MsgSeqNum, b.MsgSeqNum) })
	next := uint64(1)
	for _, m := range messages {
		if m.MsgSeqNum <= next {
			next = max(next, m.End())
		}
	}
	return next
}
