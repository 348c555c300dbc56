package audit

import (
	"encoding/json"
	"fmt"
	"strings"

	"fixvenue/config"
	"fixvenue/internal/audit/message"
	"fixvenue/internal/audit/store"
	"fixvenue/session"
	"fixvenue/spec/fix"
	"fixvenue/spec/record"
)

// happening words an entry that is not a message.
func happening(e *store.Entry) (Kind, string) {
	switch e.Kind {
	case record.Connected:
		return Connected, "from " + string(e.Data)
	case record.Disconnected:
		return Disconnected, string(e.Data)
	case record.Refused:
		return Refused, "from " + string(e.Data)
	case record.Reset:
		return Reset, "both sides' numbers start again at 1"
	case record.Owned:
		return Gateway, string(e.Data) + " takes charge of the session"
	case record.Skipped:
		return Outcome, fmt.Sprintf("the venue's next number is raised to %d", e.MsgSeqNum)
	case record.Setting:
		return Operator, setting(config.HideHashes(e.Data))
	case record.Notice:
		switch text := string(config.HideHashes(e.Data)); {
		case strings.Contains(text, " asked to "), strings.Contains(text, " set the next numbers "):
			return Operator, text
		case strings.HasSuffix(text, "breaker is open"):
			return Tripped, text
		default:
			return Notice, text
		}
	}
	return "", ""
}

func setting(data []byte) string {
	var s session.Setting
	if json.Unmarshal(data, &s) != nil {
		return string(data)
	}
	change := "set to " + string(s.Value)
	if len(s.Value) == 0 {
		change = "taken back"
	} else if strings.HasPrefix(s.Key, "member/") && strings.HasSuffix(s.Key, "/logout") {
		change = "ordered" // the value only tells one order from the next
	}
	return fmt.Sprintf("%s %s, %s", s.Key, change, byOperator(s.Operator, s.Comment))
}

// conversation words a message of the session protocol that is worth a line.
func conversation(m *message.Message) (Kind, string) {
	if m.Note == message.Garbled {
		return Garbled, "the member sent bytes that are no message"
	}
	msgType := fix.MsgType(m.Raw)
	if len(msgType) != 1 || m.Note == message.Resent {
		return "", ""
	}
	switch in := m.Direction == message.In; {
	case msgType[0] == 'A' && !in:
		return LoggedOn, fmt.Sprintf("%s; the venue's Logon is its message %s", m.Get(message.BeginString), m.Get(message.MsgSeqNum))
	case msgType[0] == 'A' && m.Get(message.NextExpected) != "":
		return Notice, "the member's Logon expects the venue's message " + m.Get(message.NextExpected)
	case msgType[0] == '2' && in:
		return Resend, "the member asks for " + wanted(m)
	case msgType[0] == '2':
		return Gap, "the venue asks for " + wanted(m)
	case msgType[0] == '4' && in && m.Get(message.GapFillFlag) == "Y":
		return GapFilled, fmt.Sprintf("the member skips from its message %s to %s", m.Get(message.MsgSeqNum), m.Get(message.NewSeqNo))
	case msgType[0] == '4' && in:
		return Reset, "the member asks to move its next number to " + m.Get(message.NewSeqNo)
	case (msgType[0] == '3' || msgType[0] == 'j') && in:
		return Rejected, "the member rejects the venue's message " + m.Get(message.RefSeqNum)
	case (msgType[0] == '3' || msgType[0] == 'j') && gatewayReason(m.Raw) == 0:
		return Rejected, "the venue rejects message " + m.Get(message.RefSeqNum)
	}
	return "", ""
}

func wanted(m *message.Message) string {
	if m.Number(message.EndSeqNo) == 0 {
		return fmt.Sprintf("messages from %s on", m.Get(message.BeginSeqNo))
	}
	return fmt.Sprintf("messages %s to %s", m.Get(message.BeginSeqNo), m.Get(message.EndSeqNo))
}
