package fix

import "fixvenue/book"

// memo is what a request wants echoed, cut into the parts that go to different places in a report. In a Command it is
// those parts end to end, as tag=value fields.
type memo struct {
	routing           []byte // header fields, already reversed
	scope             []byte // the value of a MassCancelRequestType that the venue refuses
	account           []byte
	rule80A, capacity []byte // values
	parties           []byte
}

// routes gives the tag under which each routing field of a request goes back.
var routes = []struct {
	tag  int
	back string
}{
	{tagSenderSubID, "57="},
	{tagTargetSubID, "50="},
	{tagSenderLocationID, "143="},
	{tagTargetLocationID, "142="},
	{tagOnBehalfOfCompID, "128="},
	{tagOnBehalfOfSubID, "129="},
}

func routingTags() (tags []int) {
	for _, r := range routes {
		tags = append(tags, r.tag)
	}
	return tags
}

// readMemo builds the memo in scratch space, and checks the repeating groups on the way.
func (m *Message) readMemo() []byte {
	dst := m.memo[:0]
	if m.seen&m.layout.routing != 0 {
		for _, r := range routes {
			dst = appendText(dst, r.back, m.text(r.tag))
		}
	}
	if m.layout.Kind == book.MassCancel && !isOneOf(m.text(tagMassCancelRequestType), massScopes) {
		dst = appendText(dst, "530=", m.text(tagMassCancelRequestType))
	}
	dst = appendText(dst, "1=", m.text(tagAccount))
	if m.seen&m.layout.capacity != 0 {
		dst = appendText(appendText(dst, "47=", m.text(tagRule80A)), "528=", m.text(tagOrderCapacity))
	}
	if len(m.members) > 0 || m.seen&m.layout.groups != 0 {
		m.checkGroupCounts()
		dst = m.appendParties(dst)
	}
	m.memo = dst
	return dst
}

func splitMemo(text []byte) (parts memo) {
	for s := (scanner{buf: text}); s.next() && s.end < len(text); {
		switch s.tag {
		case tagNoPartyIDs:
			parts.parties = text[s.start:]
			return parts
		case tagMassCancelRequestType:
			parts.scope = s.bytes()
		case tagRule80A:
			parts.rule80A = s.bytes()
		case tagOrderCapacity:
			parts.capacity = s.bytes()
		case tagAccount:
			parts.account = text[s.start:s.pos]
		default:
			parts.routing = text[:s.pos]
		}
	}
	return parts
}

func (e *Encoder) appendCapacity(dst []byte, echo *memo) []byte {
	if e.dialect == FIX42 && isOneOf(echo.rule80A, rule80As) {
		return appendText(dst, "47=", echo.rule80A)
	}
	if e.dialect != FIX42 && ValueName(tagOrderCapacity, echo.capacity) != "" {
		return appendText(dst, "528=", echo.capacity)
	}
	return dst
}
