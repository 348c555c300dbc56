package fix

// Logon is what a Logon asks for.
type Logon struct {
	HeartBtInt       int    // seconds
	Reset            bool   // ResetSeqNumFlag (141)
	Password         []byte // Password (554), or else RawData (96)
	NextExpected     uint64 // NextExpectedMsgSeqNum (789); zero if absent
	DefaultApplVerID []byte
}

const (
	msgResendRequest = '2'
	msgSequenceReset = '4'
	msgLogon         = 'A'
)

// checkHeader applies the rules that tie header fields together.
func (m *Message) checkHeader() {
	if m.dialect == FIX50SP2 && m.has(tagApplVerID) && ValueName(tagApplVerID, m.text(tagApplVerID)) == "" {
		m.fault(ValueIncorrect, tagApplVerID, "is not 9, which is FIX 5.0 SP2")
	}
	if !m.flag(tagPossDupFlag) || m.Reject != nil {
		return
	}
	switch {
	case m.has(tagOrigSendingTime):
		if isLater(m.text(tagOrigSendingTime), m.text(tagSendingTime)) {
			m.fault(SendingTimeAccuracy, tagOrigSendingTime, "is later than SendingTime (52)")
		}
	case m.layout != layouts[msgSequenceReset]: // a gap fill has no original, and some engines give it no time
		m.fault(RequiredTagMissing, tagOrigSendingTime, "is required with PossDupFlag (43)")
	}
}

func (m *Message) readAdmin() {
	switch m.MsgType[0] {
	case msgResendRequest:
		first, last := m.number(tagBeginSeqNo), m.number(tagEndSeqNo)
		if first == 0 {
			m.fault(ValueIncorrect, tagBeginSeqNo, "is zero")
		}
		if last != 0 && last < first {
			m.fault(ValueIncorrect, tagEndSeqNo, "is below BeginSeqNo (7)")
		}
	case msgSequenceReset:
		next := uint64(m.number(tagNewSeqNo))
		if next == 0 {
			m.fault(ValueIncorrect, tagNewSeqNo, "is zero")
		}
		if m.flag(tagGapFillFlag) && next <= m.MsgSeqNum {
			m.fault(ValueIncorrect, tagNewSeqNo, "of a gap fill is not above MsgSeqNum (34)")
		}
	case msgLogon:
		m.readLogon()
	}
}

func (m *Message) readLogon() {
	m.Logon = Logon{
		HeartBtInt:       int(m.number(tagHeartBtInt)),
		Reset:            m.flag(tagResetSeqNumFlag),
		Password:         m.text(tagPassword),
		NextExpected:     uint64(m.number(tagNextExpectedMsgSeqNum)),
		DefaultApplVerID: m.text(tagDefaultApplVerID),
	}
	if m.Logon.Password == nil {
		m.Logon.Password = m.text(tagRawData)
	}
	if m.number(tagEncryptMethod) != 0 {
		m.fault(ValueIncorrect, tagEncryptMethod, "is not 0: the venue encrypts with TLS only")
	}
	if m.dialect == FIX50SP2 && !m.has(tagDefaultApplVerID) {
		m.fault(RequiredTagMissing, tagDefaultApplVerID, "is required on FIXT.1.1")
	}
}
