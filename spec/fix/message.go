package fix

import (
	"math/bits"

	"fixvenue/book"
)

// Message is a decoded inbound message. Its byte slices alias the frame or scratch space inside the Message, so they
// last until either is reused.
type Message struct {
	Raw []byte

	BeginString, MsgType, SenderCompID, TargetCompID []byte
	MsgSeqNum                                        uint64

	Admin   bool
	Logon   Logon        // of a Logon, even a rejected one
	Command book.Command // of a request with no Reject, less Session, Epoch, Request and Time; otherwise Kind is zero
	Query   Query        // of a query with no Reject; otherwise Kind is zero
	Reject  *Reject      // the first thing that is wrong with the message

	dialect Dialect
	layout  *layout
	cells   [slots]cell
	seen    slotSet // the cells that belong to this message
	valid   slotSet // those of them that keep their rule
	members []member
	memo    []byte
	symbols [][]byte
	secret  bool // Mask may have something to hide
}

// cell is where a field's value is in Raw, and what it comes to as a number.
type cell struct {
	start, end int32
	number     int64
}

// Decode fills m from a frame. An error means that the frame is garbled; anything else that is wrong goes in m.Reject.
// If d is zero, as it may be before a Logon has named the session, BeginString decides the dialect.
// The limit on size is Frame's, since masking can take a journalled message past it.
func (m *Message) Decode(frame []byte, d Dialect) error {
	m.reset(frame)
	e, _ := readEnvelope(frame)
	if !e.wraps(frame) {
		return ErrBodyLength
	}
	m.BeginString, m.MsgType = frame[2:e.version:e.version], e.msgType(frame)
	if len(m.MsgType) == 0 {
		return ErrNoMsgType
	}
	if !always.Has(d) {
		d = DialectOf(m.BeginString)
	}
	m.dialect, m.layout = d, layoutOf(m.MsgType, d)
	m.Admin = m.layout.Admin
	if m.layout == headerOnly && !isMsgType(m.MsgType, d) {
		m.fault(InvalidMsgType, tagMsgType, "is not defined in "+d.String())
	}

	m.readFields(&scanner{buf: frame, limit: e.bodyEnd(), pos: e.body + len("35=\x01") + len(m.MsgType)})
	m.SenderCompID, m.TargetCompID = m.text(tagSenderCompID), m.text(tagTargetCompID)
	if !m.valid.has(m.layout.slotOf[tagMsgSeqNum]) {
		return ErrNoSeqNum
	}
	m.MsgSeqNum = uint64(m.number(tagMsgSeqNum))
	if missing := m.layout.required &^ m.seen; missing != 0 {
		m.fault(RequiredTagMissing, m.layout.rules[bits.TrailingZeros64(uint64(missing))].tag, "is missing")
	}
	m.checkHeader()
	switch {
	case m.layout.Kind >= book.MassCancel:
		m.readMassRequest()
	case m.layout.Kind != 0:
		m.readRequest()
	case m.layout.Query != 0:
		m.readQuery()
	case m.Admin:
		m.readAdmin()
	case m.layout == headerOnly:
		m.rejectUnsupported()
	}
	return nil
}

func (m *Message) reset(frame []byte) {
	m.Raw, m.BeginString, m.MsgType, m.SenderCompID, m.TargetCompID = frame, nil, nil, nil, nil
	m.MsgSeqNum, m.Admin, m.Logon, m.Command, m.Reject = 0, false, Logon{}, book.Command{}, nil
	m.layout, m.seen, m.valid, m.members = headerOnly, 0, 0, m.members[:0]
	if m.Query.Kind != 0 {
		m.Query = Query{}
	}
	m.secret = true // unless the fields are read
}

// enveloped are the fields that the envelope vouches for. They have the same slots in every layout.
var enveloped = headerOnly.set([]int{tagBeginString, tagBodyLength, tagMsgType, tagCheckSum})

// readFields takes the one pass over the body. It goes on after a fault, because the header is needed to answer.
func (m *Message) readFields(s *scanner) {
	m.seen, m.secret = enveloped, false
	for l, pos := m.layout, s.pos; pos < s.limit; {
		tag, value, end := splitField(s.buf, pos)
		if value == end || tag < tagLimit && unusual[tag] {
			end = m.readUnusual(s, pos)
		}
		if pos = end + 1; tag >= tagLimit {
			continue
		}
		switch i := l.slotOf[tag]; {
		case i == ignored:
		case i >= repeated:
			m.members = append(m.members, member{int32(tag), int32(value), int32(end)})
		case m.seen.has(i):
			m.faultRepeated(tag)
		default:
			var ok bool
			c := &m.cells[i]
			c.start, c.end = int32(value), int32(end)
			m.seen |= 1 << i
			if c.number, ok = m.check(&l.rules[i], s.buf[value:end]); ok {
				m.valid |= 1 << i
			}
		}
	}
}

// unusual marks the tags that need more than splitField: no tag at all, lengths, data and secrets.
var unusual = func() (marked [tagLimit]bool) {
	for tag, dataTag := range dataTagOf {
		if dataTag != 0 || isSecret(tag, true) {
			marked[tag], marked[dataTag] = true, true
		}
	}
	marked[0] = true
	return marked
}()

// readUnusual has the scanner read the field at pos, and gives the end of its value.
func (m *Message) readUnusual(s *scanner, pos int) (end int) {
	s.pos = pos
	s.next()
	m.secret = m.secret || s.faulty() || isSecret(s.tag, mayBeLogon(m.MsgType))
	switch {
	case s.tag == 0:
		m.fault(InvalidTagNumber, 0, "does not begin with a tag number")
	case s.form == miscounted:
		m.fault(ValueIncorrect, s.lengthTag, "is not the length of the data after it")
	case s.value == s.end:
		m.fault(TagWithoutValue, s.tag, "has no value")
	}
	return s.end
}

func (m *Message) has(tag int) bool { return m.seen.has(m.layout.slotOf[tag]) }

// text is a field's value, or nil.
func (m *Message) text(tag int) []byte {
	i := m.layout.slotOf[tag] % slots
	if !m.seen.has(i) {
		return nil
	}
	c := &m.cells[i]
	return m.Raw[c.start:c.end:c.end]
}

// number is the value of a Char, Bool, Int or Decimal field, or zero.
func (m *Message) number(tag int) int64 {
	i := m.layout.slotOf[tag] % slots
	if !m.valid.has(i) {
		return 0
	}
	return m.cells[i].number
}

func (m *Message) flag(tag int) bool { return m.number(tag) != 0 }
