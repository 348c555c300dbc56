package fix

import "fixvenue/book"

// The values of MassCancelRequestType (530) and MassStatusReqType (585) that the venue takes.
const (
	scopeSymbol = '1'
	scopeAll    = '7'
	massScopes  = string(scopeSymbol) + string(scopeAll)
)

// readMassRequest leaves Symbol empty only for a sound request for all orders, so that nothing else can be taken for one.
func (m *Message) readMassRequest() {
	memo := m.readMemo()
	if m.Reject != nil {
		return
	}
	c := &m.Command
	c.Kind, c.Side = m.layout.Kind, book.Side(m.number(tagSide))
	c.ClOrdID, c.StatusReqID = m.text(tagClOrdID), m.text(tagMassStatusReqID)
	c.PossResend = m.flag(tagPossResend) || m.flag(tagPossDupFlag)
	scope := m.number(tagMassCancelRequestType)
	if c.Kind == book.MassStatus {
		scope = '0' + m.number(tagMassStatusReqType)
	}
	// TargetParties asks for fewer orders than the venue would cancel.
	if scope != scopeSymbol && scope != scopeAll || m.number(tagNoTargetPartyIDs) != 0 {
		m.refuse(book.UnsupportedInstruction)
	}
	if scope != scopeAll {
		if c.Symbol = m.symbol(); c.Symbol == nil {
			c.Symbol = []byte(noSymbol)
			m.refuse(book.UnknownSymbol)
		}
	}
	m.keepMemo(memo)
}

// symbol is nil for the placeholder that engines send where Symbol is required and has nothing to say.
func (m *Message) symbol() []byte {
	if symbol := m.text(tagSymbol); string(symbol) != noSymbol {
		return symbol
	}
	return nil
}

func (e *Encoder) appendMassCanceled(dst []byte, ev *book.Event, echo *memo) []byte {
	// FIX wants the request to have an OrderID. The letter keeps it from being taken for an order's.
	dst = appendText(appendUint(dst, "37=M", uint64(ev.ExecID)), "11=", ev.ClOrdID)
	if e.dialect == FIX50SP2 {
		dst = append(appendUint(dst, "1369=M", uint64(ev.ExecID)), echo.parties...)
	}
	scope := choose(len(ev.Symbol) > 0, scopeSymbol, scopeAll)
	if ev.Reason != 0 && len(echo.scope) == 1 && massCancelChars[echo.scope[0]].Has(e.dialect) {
		scope = echo.scope[0]
	}
	dst = appendChar(appendChar(dst, "530=", scope), "531=", choose(ev.Reason == 0, scope, '0'))
	switch {
	case ev.Reason == 0:
	case ev.Reason == book.UnsupportedInstruction:
		dst = appendUint(dst, "532=", 0)
	case ev.Reason == book.UnknownSymbol:
		dst = appendUint(dst, "532=", 1)
	case e.dialect == FIX50SP2: // FIX 4.4 makes the field a char, so its own 99 fails validation
		dst = appendUint(dst, "532=", 99)
	}
	if ev.Reason == 0 || ev.Count > 0 { // one shard may refuse what another has carried out
		dst = appendUint(dst, "533=", uint64(ev.Count))
	}
	if dst = appendText(dst, "55=", ev.Symbol); sideChars[ev.Side].Has(e.dialect) {
		dst = appendChar(dst, "54=", byte(ev.Side))
	}
	return dst
}

var massCancelChars = newCharSet(massCancelTypes)

// appendMassStatus marks the report that answers the request as the last.
func appendMassStatus(dst []byte, ev *book.Event) []byte {
	dst = appendText(dst, "584=", ev.StatusReqID)
	if ev.Request.MsgSeqNum == 0 && ev.Kind != book.MassReported {
		return dst
	}
	return append(appendUint(dst, "911=", uint64(ev.Count)), "912=Y\x01"...)
}
