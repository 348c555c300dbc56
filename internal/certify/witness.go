package certify

import (
	"strings"

	"fixvenue/book"
	"fixvenue/internal/audit/message"
	"fixvenue/internal/audit/when"
	"fixvenue/spec/fix"
)

// witness watches a session's messages in the journal's order. It credits a request only on the venue's answer.
type witness struct {
	report Report
	span   when.Span

	logonSeq  uint64 // of the member's last Logon
	logons    int
	wanted    uint64 // the first number that the venue has asked for again, until it comes
	resending string // how the member asked for a resend, until that comes
	throttled string // the ClOrdID last throttled
	retried   string // that of an order sent since
}

func (w *witness) see(m *message.Message) {
	if m.Direction == message.In {
		w.fromMember(m, m.Number(message.MsgSeqNum))
	} else {
		w.fromVenue(m, m.Number(message.MsgSeqNum))
	}
}

func (w *witness) fromMember(m *message.Message, seq uint64) {
	msgType := m.Get(message.MsgType)
	if w.wanted != 0 && seq == w.wanted && (m.Get(message.PossDupFlag) == "Y" || msgType == "4" && m.Get(message.GapFillFlag) == "Y") {
		w.show(outboundGap, m, "the venue asked for messages from #%d, and got %s #%d", w.wanted, m.Type(), seq)
	}
	switch msgType {
	case "A":
		if w.logonSeq, w.wanted, w.resending = seq, 0, ""; m.Get(message.NextExpected) != "" {
			w.resending = "the member's Logon expected #" + m.Get(message.NextExpected)
		}
	case "0":
		w.show(heartbeat, m, "Heartbeat #%d from the member", seq)
	case "2":
		w.resending = "the member asked for messages from #" + m.Get(message.BeginSeqNo)
	case "5":
		w.show(logout, m, "Logout #%d from the member", seq)
	case "D":
		if w.throttled != "" {
			w.retried = m.Get(message.ClOrdID)
		}
	}
}

func (w *witness) fromVenue(m *message.Message, seq uint64) {
	if m.Note == message.Resent {
		if w.resending != "" {
			w.show(inboundGap, m, "%s, and the venue resent from #%d", w.resending, seq)
		}
		return
	}
	switch m.Get(message.MsgType) {
	case "A":
		w.show(logon, m, "Logon #%d in %s was answered by #%d", w.logonSeq, m.Get(message.BeginString), seq)
		if w.logons++; w.logons > 1 && w.logonSeq > 1 && seq > 1 {
			w.show(reconnect, m, "a later Logon, #%d, kept the numbers and was answered by #%d", w.logonSeq, seq)
		}
	case "2":
		w.wanted = m.Number(message.BeginSeqNo)
	case "8":
		if m.Get(message.ExecTransType) != "3" && m.Get(message.ExecType) != "I" { // a status only repeats
			w.execution(m, seq)
		}
	}
}

func (w *witness) execution(m *message.Message, seq uint64) {
	id, original := m.Get(message.ClOrdID), m.Get(message.OrigClOrdID)
	switch execType := m.Get(message.ExecType); {
	case execType == "0":
		w.show(order, m, "%s was accepted as order %s, in #%d", id, m.Get(message.OrderID), seq)
		if id == w.retried {
			w.show(throttle, m, "%s was throttled; %s, sent later, was accepted in #%d", w.throttled, id, seq)
		}
	case execType == "4" && original != "":
		w.show(cancel, m, "%s canceled %s, in #%d", id, original, seq)
	case execType == "5":
		w.show(replace, m, "%s replaced %s, in #%d", id, original, seq)
	case m.Number(message.OrdStatus) == 1 && (execType == "1" || execType == "F"):
		w.show(partialFill, m, "%s traded %s of %s, in #%d", id, m.Get(message.LastQty), m.Get(message.OrderQty), seq)
	case execType == "8" && strings.HasPrefix(m.Get(message.Text), fix.ReasonOf(book.Throttled).Code):
		w.throttled, w.retried = id, ""
	}
}
