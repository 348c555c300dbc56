package audit

import (
	"bytes"
	"time"

	"fixvenue/book"
	"fixvenue/internal/audit/message"
	"fixvenue/internal/audit/store"
	"fixvenue/spec/fix"
	"fixvenue/spec/record"
)

// refusals pairs the requests that no book saw with the answers that their gateways gave: throttles, breakers and
// rejects. It holds each session's last request that was received and not taken, since the answer comes next.
type refusals map[string]*untaken

// rejectWait is longer than a throttle can keep a request from its refusal.
const rejectWait = book.Time(time.Minute)

type untaken struct {
	message.Message
	waiting bool
}

// watch is shown each entry in order. It returns a request and its refusal once it has seen both.
func (r refusals) watch(e *store.Entry) (request *message.Message, answer []byte) {
	switch u := r[string(e.Session)]; {
	case e.Section.Epoch == 0:
	case e.Kind == record.Received && !isSessionMessage(fix.MsgType(e.Data)):
		if u == nil {
			u = &untaken{Message: message.Message{Session: bytes.Clone(e.Session), Direction: message.In}}
			r[string(e.Session)] = u
		}
		u.Time, u.Raw, u.waiting = e.Time, append(u.Raw[:0], e.Data...), true
	case u == nil || !u.waiting:
	case e.Kind == record.Sent && refuses(e.Data, u.Raw):
		u.waiting = false
		return &u.Message, e.Data
	case e.Kind == record.Taken || e.Kind == record.Disconnected:
		u.waiting = false
	}
	return nil, nil
}

func isSessionMessage(msgType []byte) bool {
	return len(msgType) == 1 && (msgType[0]-'0' <= 5 || msgType[0] == 'A')
}

// gatewayExecIDs is the length of the ExecIDs that gateways give out, which are times. A book's are shorter.
const gatewayExecIDs = 19

func refuses(sent, request []byte) bool {
	same := func(sentTag, requestTag int) bool {
		return bytes.Equal(fix.Get(sent, sentTag), fix.Get(request, requestTag))
	}
	switch string(fix.MsgType(sent)) {
	case "3", "j":
		return same(message.RefSeqNum, message.MsgSeqNum)
	case "8":
		return len(fix.Get(sent, message.ExecID)) == gatewayExecIDs && same(message.ClOrdID, message.ClOrdID)
	case "9", "r":
		return same(message.ClOrdID, message.ClOrdID) && gatewayReason(sent) != 0
	}
	return false
}

// gatewayReason returns which of the reasons that only gateways give is in a message's Text, or zero.
func gatewayReason(sent []byte) book.Reason {
	code, _, _ := bytes.Cut(fix.Get(sent, message.Text), []byte(":"))
	for _, reason := range []book.Reason{book.Throttled, book.BreakerOpen, book.ShardUnavailable} {
		if fix.ReasonOf(reason).Code == string(code) {
			return reason
		}
	}
	return 0
}
