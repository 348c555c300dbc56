package acceptor

import (
	"cmp"
	"strconv"

	"github.com/quickfixgo/quickfix"

	"fixvenue/spec/fix"
)

// send journals a message that QuickFIX/Go has made.
func (t *intake) send(message []byte) {
	t.journal()
	switch string(fix.MsgType(message)) {
	case "3", "j":
		t.reject(message)
		return
	case "5":
		if !t.leaving {
			// QuickFIX/Go often gives no reason, and would go on taking orders while it waits for an answer.
			t.throwOut(cmp.Or(string(fix.Get(message, 58)), t.complaint))
			return
		}
	case "A":
		t.link.loggedOn.Store(true)
	}
	t.link.line.Send(message)
}

// complete adds to a reject what QuickFIX/Go could not tell from the digest: the way back to a third party, and
// that a field which it found missing was there without a value.
func (t *intake) complete(reject *quickfix.Message) {
	for tag, value := range fix.ReverseRoute(t.current.raw) {
		reject.Header.SetString(quickfix.Tag(tag), string(value))
	}
	tag, err := reject.Body.GetInt(371)
	if fault := t.current.msg.Reject; err == nil && fault != nil && fault.Tag == tag && fault.Reason == fix.TagWithoutValue {
		reject.Body.SetInt(373, fault.Reason).SetString(58, fault.Text)
	}
}

// reject sees to it that a rejected request cannot come back through a resend and trade: its reject uses up its
// number, and where it cannot, there is no reject.
func (t *intake) reject(message []byte) {
	in := t.current
	t.complaint = string(fix.Get(message, 58))
	keptAhead := string(fix.Get(message, 45)) != strconv.FormatUint(in.MsgSeqNum, 10)
	if keptAhead || !in.msg.Admin && (t.frozen || in.MsgSeqNum > t.nextIn) {
		return
	}
	if in.MsgSeqNum != t.nextIn || in.is("4") || t.frozen {
		t.link.line.Send(message)
		return
	}
	var clOrdID []byte
	if in.is("D") || in.is("G") {
		clOrdID = fix.Get(in.raw, 11)
	}
	t.nextIn++
	t.link.line.Reject(message, t.nextIn, clOrdID)
}

func (t *intake) throwOut(reason string) {
	t.link.line.LogOut(reason)
	t.link.end(reason)
}

// resendExpected follows the answer to a Logon with what its NextExpectedMsgSeqNum (789) says was missed, since an
// engine that sends that field makes no ResendRequest. QuickFIX/Go's own support for it would gap-fill the reports.
func (t *intake) resendExpected() {
	_, next := t.link.line.Numbers()
	if first, answer := t.current.msg.Logon.NextExpected, next-1; first != 0 && first < answer {
		_ = t.link.resend(first, answer) // a failure has ended the line
	}
}

func (m *member) notAuthorized(clOrdID []byte) *fix.Reject {
	r := &fix.Reject{Business: true, RefID: string(clOrdID), Text: "a " + string(m.Role) + " session may not send orders"}
	if m.Version != fix.FIX42 {
		r.Reason = fix.NotAuthorized
	}
	return r
}

func rejection(r *fix.Reject) quickfix.MessageRejectError {
	var tag *quickfix.Tag
	if r.Tag != 0 {
		tag = new(quickfix.Tag(r.Tag))
	}
	if r.Business {
		return quickfix.NewBusinessMessageRejectErrorWithRefID(r.Text, r.Reason, r.RefID, tag)
	}
	return quickfix.NewMessageRejectError(r.Text, r.Reason, tag)
}
