package fix

// Reject is what to put in the Reject (35=3) or BusinessMessageReject (35=j) that answers a message.
// It shares no memory with the message.
type Reject struct {
	Business bool
	Reason   int    // SessionRejectReason (373), or BusinessRejectReason (380) if Business
	Tag      int    // RefTagID (371); zero for none
	RefID    string // BusinessRejectRefID (379); empty for none
	Text     string
}

// The values of SessionRejectReason (373) that Decode gives. FIX 4.2 stops at 11, and QuickFIX/Go leaves the field
// out of a FIX 4.2 Reject that has a higher one.
const (
	InvalidTagNumber      = 0
	RequiredTagMissing    = 1
	TagWithoutValue       = 4
	ValueIncorrect        = 5
	IncorrectDataFormat   = 6
	SendingTimeAccuracy   = 10
	InvalidMsgType        = 11
	TagRepeated           = 13
	GroupFieldsOutOfOrder = 15
	IncorrectNumInGroup   = 16
)

// UnsupportedMessageType is the value of BusinessRejectReason (380) that Decode gives.
const UnsupportedMessageType = 3

// NotAvailable is the value of BusinessRejectReason (380) for a request that cannot be served now.
const NotAvailable = 4

// NotAuthorized is a value of BusinessRejectReason (380) that FIX 4.2 lacks.
const NotAuthorized = 6

// fault records what is wrong with a field, unless something was wrong before it.
func (m *Message) fault(reason, tag int, problem string) {
	if m.Reject != nil {
		return
	}
	subject := "a field"
	if tag != 0 {
		subject = describe(tag)
	}
	m.Reject = &Reject{Reason: reason, Tag: tag, Text: subject + " " + problem}
}

func (m *Message) faultRepeated(tag int) { m.fault(TagRepeated, tag, "appears more than once") }
