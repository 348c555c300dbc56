package fix

import "fixvenue/book"

func (e *Encoder) appendExecution(dst []byte, ev *book.Event, parties []byte) []byte {
	dst = appendText(dst, "11=", ev.ClOrdID)
	dst = appendText(dst, "41=", ev.OrigClOrdID)
	if e.dialect != FIX42 {
		if ev.Mass || ev.Kind == book.MassReported {
			dst = appendMassStatus(dst, ev)
		} else {
			dst = appendText(dst, "790=", ev.StatusReqID)
		}
		dst = append(dst, parties...)
	}
	dst = appendUint(dst, "17=", uint64(ev.ExecID))
	dst = e.appendState(dst, ev)
	dst = e.appendTerms(dst, ev)
	switch {
	case ev.Kind == book.Traded:
		dst = e.appendFill(dst, ev)
	case ev.Kind == book.Busted:
		dst = e.appendFill(appendUint(dst, "19=", uint64(ev.Count)), ev)
	case e.dialect == FIX42 && execTypeOf[ev.Kind] != 'I':
		dst = append(dst, "32=0\x0131=0\x01"...) // order systems from before FIX 4.3 expect these on every report
	}
	dst = appendDecimal(dst, "151=", int64(ev.LeavesQty))
	dst = appendDecimal(dst, "14=", int64(ev.CumQty))
	return appendDecimal(dst, "6=", int64(ev.AvgPx))
}

var execTypeOf = [...]byte{
	book.Accepted: '0', book.Rejected: '8', book.Traded: 'F', book.Canceled: '4', book.Replaced: '5',
	book.Expired: 'C', book.StatusReported: 'I', book.Triggered: 'L', book.Busted: 'H',
	book.MassCanceled: 'I', book.MassReported: 'I',
}

func (e *Encoder) appendState(dst []byte, ev *book.Event) []byte {
	execType, status := execTypeOf[ev.Kind], ordStatus(ev)
	if e.dialect == FIX42 {
		dst = appendChar(dst, "20=", choose(execType == 'I', '3', choose(execType == 'H', '1', '0')))
		switch {
		case ev.Kind == book.Traded || ev.Kind == book.Busted:
			execType = choose(ev.Status == book.StatusFilled, '2', '1')
		case execType == 'I':
			execType = status
		case ev.Kind == book.Replaced && ev.Status == book.StatusNew:
			status = execType // in FIX 4.2, Replaced takes precedence over New but not over Partially filled
		}
	}
	if ev.Kind == book.Triggered && e.dialect != FIX50SP2 {
		// Before FIX 5.0 there is no Triggered, so the order is Restated, at the broker's or the market's option.
		execType, dst = 'D', appendChar(dst, "378=", choose(e.dialect == FIX42, '4', '8'))
	}
	if (ev.Waiting || ev.Kind == book.Triggered) && e.dialect != FIX42 {
		dst = appendChar(dst, "636=", choose(ev.Waiting, 'N', 'Y'))
	}
	dst = appendChar(appendChar(dst, "150=", execType), "39=", status)
	if ev.Kind == book.Rejected || ev.Reason != 0 && status == byte(book.StatusRejected) {
		dst = appendUint(dst, "103=", uint64(ReasonOf(ev.Reason).OrdRejReason.In(e.dialect)))
	}
	return dst
}

func (e *Encoder) appendTerms(dst []byte, ev *book.Event) []byte {
	dst = appendRequired(dst, "55=", ev.Symbol, noSymbol)
	dst = appendChar(dst, "54=", choose(sideChars[ev.Side].Has(e.dialect), byte(ev.Side), sideUndisclosed))
	if ev.Qty != 0 {
		dst = appendDecimal(dst, "38=", int64(ev.Qty))
	}
	if ordTypeChars[ev.OrdType].Has(e.dialect) {
		dst = appendChar(dst, "40=", byte(ev.OrdType))
	}
	if ev.Price != 0 && !ev.OrdType.AtMarket() {
		dst = appendDecimal(dst, "44=", int64(ev.Price))
	}
	if timeInForceChars[ev.TimeInForce].Has(e.dialect) {
		dst = appendChar(dst, "59=", byte(ev.TimeInForce))
	}
	if ev.Handling != (book.Handling{}) {
		dst = e.appendHandling(dst, &ev.Handling)
	}
	return dst
}

func (e *Encoder) appendFill(dst []byte, ev *book.Event) []byte {
	dst = appendDecimal(dst, "32=", int64(ev.LastQty))
	dst = appendDecimal(dst, "31=", int64(ev.LastPx))
	switch e.dialect {
	case FIX42:
		return dst
	case FIX44:
		dst = appendUint(dst, "527=", uint64(ev.TradeID)) // its ExecutionReport has no TrdMatchID
	case FIX50SP2:
		dst = appendUint(dst, "880=", uint64(ev.TradeID))
		dst = appendChar(dst, "1057=", choose(ev.Maker, 'N', 'Y'))
	}
	return appendChar(dst, "851=", choose(ev.Maker, '1', '2'))
}
