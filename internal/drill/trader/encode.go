package trader

import (
	"strconv"
	"time"

	"fixvenue/book"
	"fixvenue/spec/decimal"
	"fixvenue/spec/fix"
)

// The message types.
const (
	msgHeartbeat         = '0'
	msgTestRequest       = '1'
	msgResendRequest     = '2'
	msgReject            = '3'
	msgSequenceReset     = '4'
	msgLogout            = '5'
	msgExecutionReport   = '8'
	msgOrderCancelReject = '9'
	msgLogon             = 'A'
	msgMarketDataRequest = 'V'
	msgSnapshot          = 'W'
	msgIncrement         = 'X'
	msgMarketDataReject  = 'Y'
	msgBusinessReject    = 'j'
	msgMassCancelReport  = 'r'
)

var msgTypeByKind = [...]byte{book.NewOrder: 'D', book.Cancel: 'F', book.Replace: 'G', book.Status: 'H', book.MassCancel: 'q'}

// fields is the body of a message that is being written.
type fields []byte

func (f fields) tag(tag int) fields { return append(strconv.AppendInt(f, int64(tag), 10), '=') }

func (f fields) text(tag int, value string) fields { return append(append(f.tag(tag), value...), 1) }

func (f fields) char(tag int, value byte) fields { return append(f.tag(tag), value, 1) }

func (f fields) number(tag int, value uint64) fields {
	return append(strconv.AppendUint(f.tag(tag), value, 10), 1)
}

func (f fields) id(tag int, run string, id ID) fields {
	return append(strconv.AppendUint(append(f.tag(tag), run...), uint64(id), 10), 1)
}

func (f fields) amount(tag int, value int64) fields {
	return append(decimal.Append(f.tag(tag), value), 1)
}

// clock formats a timestamp once a millisecond.
type clock struct {
	at   time.Duration
	text string
}

func (t *Trader) timestamp(at time.Duration) string {
	if at = at.Truncate(time.Millisecond); at != t.clock.at || t.clock.text == "" {
		t.clock = clock{at, utc(t.history.Start.Add(at))}
	}
	return t.clock.text
}

func utc(at time.Time) string { return at.UTC().Format("20060102-15:04:05.000") }

func (t *Trader) header(msgType byte, seq uint64, now time.Duration) fields {
	return fields(t.body[:0]).char(35, msgType).number(34, seq).
		text(49, t.cfg.CompID).text(56, t.cfg.VenueCompID).text(52, t.timestamp(now))
}

// admin starts a session message, and uses up a number.
func (t *Trader) admin(msgType byte) fields {
	t.nextOut++
	return t.header(msgType, t.nextOut-1, t.now())
}

// repeated starts a message whose number has been used before.
func (t *Trader) repeated(msgType byte, seq uint64, first time.Duration) fields {
	return t.header(msgType, seq, t.now()).char(43, 'Y').text(122, t.timestamp(first))
}

func (t *Trader) logon() fields {
	reset := t.cfg.Run != "" && len(t.history.Messages) == 0
	if reset {
		t.nextOut = 1
	}
	f := t.admin(msgLogon).char(98, '0').number(108, uint64(t.cfg.HeartBtInt/time.Second))
	if reset {
		f = f.char(141, 'Y')
	}
	switch password := t.cfg.Password; {
	case password == "":
	case t.cfg.Dialect == fix.FIX42:
		f = f.number(95, uint64(len(password))).text(96, password)
	default:
		f = f.text(554, password)
	}
	if t.cfg.Dialect == fix.FIX50SP2 {
		f = f.char(1137, '9')
	}
	return f
}

// request adds a request's fields to its header.
func (t *Trader) request(f fields, r *Request) fields {
	if r.PossResend {
		f = f.char(97, 'Y')
	}
	if f = f.id(11, t.cfg.Run, r.ClOrdID); r.Kind == book.MassCancel {
		return f.scope(r.Symbol).text(60, t.timestamp(r.Sent))
	}
	if f = f.text(55, r.Symbol).char(54, byte(r.Side)); r.Kind == book.Status {
		return f
	}
	if r.OrigClOrdID != 0 {
		f = f.id(41, t.cfg.Run, r.OrigClOrdID)
	}
	f = f.amount(38, int64(r.Qty)).text(60, t.timestamp(r.Sent))
	if r.Kind == book.Cancel {
		return f
	}
	f = f.text(1, t.cfg.CompID).char(21, '1').char(40, byte(r.OrdType)).char(59, byte(r.TimeInForce))
	if r.Priced() {
		f = f.amount(44, int64(r.Price))
	}
	return f.handling(&r.Handling)
}

func (f fields) scope(symbol string) fields {
	if symbol == "" {
		return f.char(530, '7')
	}
	return f.char(530, '1').text(55, symbol)
}

func (f fields) handling(h *book.Handling) fields {
	switch { // the strategy gives an order at most one
	case h.StopPx != 0:
		return f.amount(99, int64(h.StopPx))
	case h.MinQty != 0:
		return f.amount(110, int64(h.MinQty))
	case h.MaxFloor != 0:
		return f.amount(111, int64(h.MaxFloor))
	case h.ExpireTime != 0:
		return f.text(126, utc(time.Unix(0, int64(h.ExpireTime))))
	case h.PostOnly:
		return f.char(18, '6')
	case h.SelfTrade != 0:
		return f.number(2964, uint64(h.SelfTrade))
	}
	return f
}

// send queues a message for the link's writer.
func (t *Trader) send(f fields) {
	t.body = f
	t.link.out = append(t.link.out, fix.Build(t.cfg.Dialect.BeginString(), f)...)
	t.link.work.Send()
}
