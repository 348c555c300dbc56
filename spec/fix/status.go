package fix

import (
	"cmp"

	"fixvenue/book"
)

// Status is the trading state of an instrument or of the venue.
type Status struct {
	ID          string // of the query; empty if there was none
	Symbol      string // on a SecurityStatus
	State       book.TradingState
	Reason      book.Reason // PriceMoved, or zero for the state's own
	Time        book.Time   // on a SecurityStatus, when the state began; zero if unknown
	Unsolicited bool        // a change, not the first answer to a query
}

// StateDef is how a book.TradingState is told to a member.
type StateDef struct {
	Name                  string
	SecurityTradingStatus string // tag 326
	TradSesStatus         string // tag 340
	Reason                book.Reason
}

// States is indexed by book.TradingState. FIX has no value for cancel-only, so it gets those that keep orders away.
var States = [...]StateDef{
	book.Open:       {"open", "17", "2", 0},
	book.CancelOnly: {"cancel-only", "4", "1", book.MarketCancelOnly},
	book.Halted:     {"halted", "2", "1", book.MarketHalted},
	book.Closed:     {"closed", "18", "3", book.MarketClosed},
}

// AppendSecurityStatus appends an instrument's SecurityStatus.
func (e *Encoder) AppendSecurityStatus(dst []byte, seq uint64, s Status) []byte {
	dst, at := e.begin(dst, 'f', seq)
	dst = s.appendUnsolicited(appendText(appendText(dst, "324=", s.ID), "55=", s.Symbol))
	if dst = appendText(dst, "326=", States[s.State].SecurityTradingStatus); s.Time != 0 {
		dst = e.appendTransactTime(dst, s.Time)
	}
	if e.dialect != FIX42 {
		dst = s.appendText(dst)
	}
	return at.finish(dst)
}

// AppendSessionStatus appends the venue's TradingSessionStatus. Its one trading session is 1, which FIX 5.0 calls Day.
func (e *Encoder) AppendSessionStatus(dst []byte, seq uint64, s Status) []byte {
	dst, at := e.begin(dst, 'h', seq)
	dst = s.appendUnsolicited(append(appendText(dst, "335=", s.ID), "336=1\x01"...))
	return at.finish(s.appendText(appendText(dst, "340=", States[s.State].TradSesStatus)))
}

func (s Status) appendUnsolicited(dst []byte) []byte {
	return appendChar(dst, "325=", choose(s.Unsolicited, 'Y', 'N'))
}

func (s Status) appendText(dst []byte) []byte {
	if s.State == book.Open {
		return dst
	}
	r := ReasonOf(cmp.Or(s.Reason, States[s.State].Reason))
	return appendReason(dst, r.Code, r.Text)
}
