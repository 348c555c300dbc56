package demo

import (
	"net"
	"sync"
	"time"

	"github.com/quickfixgo/quickfix"
	setting "github.com/quickfixgo/quickfix/config"

	"fixvenue/book"
	"fixvenue/spec/decimal"
	"fixvenue/spec/fix"
)

// floor puts the traders on a QuickFIX/Go initiator, which reconnects by itself.
type floor struct {
	initiator *quickfix.Initiator

	mu      sync.Mutex // of the traders
	traders map[quickfix.SessionID]*trader
}

func connect(address, venue string, traders []*trader) (*floor, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, err
	}
	f, settings := &floor{traders: map[quickfix.SessionID]*trader{}}, quickfix.NewSettings()
	for _, t := range traders {
		session := quickfix.NewSessionSettings()
		for key, value := range map[string]string{
			setting.BeginString: t.dialect.BeginString(), setting.DefaultApplVerID: "9",
			setting.SenderCompID: t.compID, setting.TargetCompID: venue,
			setting.SocketConnectHost: host, setting.SocketConnectPort: port,
			setting.HeartBtInt: "30", setting.ReconnectInterval: "5", setting.ResetOnLogon: "Y", setting.PersistMessages: "N",
		} {
			session.Set(key, value)
		}
		id, err := settings.AddSession(session)
		if err != nil {
			return nil, err
		}
		f.traders[id] = t
	}
	if f.initiator, err = quickfix.NewInitiator(f, quickfix.NewMemoryStoreFactory(), settings, quickfix.NewNullLogFactory()); err != nil {
		return nil, err
	}
	return f, f.initiator.Start()
}

func (f *floor) step(now time.Time, seconds float64) {
	messages := map[quickfix.SessionID]*quickfix.Message{}
	f.mu.Lock()
	for id, t := range f.traders {
		if o := t.next(now, seconds); o != nil {
			messages[id] = o.message(now)
		}
	}
	f.mu.Unlock()
	for id, message := range messages {
		_ = quickfix.SendToTarget(message, id) // a quote that was never sent is forgotten when it expires
	}
}

func (o *order) message(now time.Time) *quickfix.Message {
	m := quickfix.NewMessage()
	m.Header.SetString(35, map[book.CommandKind]string{book.NewOrder: "D", book.Cancel: "F", book.Replace: "G"}[o.kind])
	m.Body.SetString(11, o.clOrdID).SetString(55, o.instrument.Symbol).SetString(54, string(o.side)).
		SetString(38, decimal.Format(int64(o.qty))).SetField(60, quickfix.FIXUTCTimestamp{Time: now})
	if o.origClOrdID != "" {
		m.Body.SetString(41, o.origClOrdID)
	}
	if o.kind == book.Cancel {
		return m
	}
	m.Body.SetString(21, "1").SetString(40, string(book.LimitOrder)).SetString(44, decimal.Format(int64(o.price)))
	if o.expires.IsZero() {
		m.Body.SetString(59, string(book.IOC))
	} else {
		m.Body.SetString(59, string(book.GTD)).SetField(126, quickfix.FIXUTCTimestamp{Time: o.expires})
	}
	return m
}

func (f *floor) FromApp(m *quickfix.Message, id quickfix.SessionID) quickfix.MessageRejectError {
	raw := m.Bytes()
	get := func(tag int) string { return string(fix.Get(raw, tag)) }
	price, _ := decimal.Parse(fix.Get(raw, 44))
	r := report{clOrdID: get(11), origClOrdID: get(41), symbol: get(55), price: book.Price(price), replaced: get(150) == "5"}
	switch get(39) {
	case string(book.StatusNew), string(book.StatusPartiallyFilled), "5": // FIX 4.2 has Replaced in place of New
		r.open, r.refused = true, get(35) == "9"
	case string(book.StatusRejected):
		r.refused = get(35) == "8"
	}
	f.with(id, func(t *trader) { t.learn(r, time.Now()) })
	return nil
}

func (f *floor) OnLogon(id quickfix.SessionID) { f.with(id, (*trader).logOn) }

func (f *floor) OnLogout(id quickfix.SessionID) { f.with(id, func(t *trader) { t.loggedOn = false }) }

func (f *floor) with(id quickfix.SessionID, do func(*trader)) {
	f.mu.Lock()
	defer f.mu.Unlock()
	do(f.traders[id])
}

func (*floor) OnCreate(quickfix.SessionID)                       {}
func (*floor) ToAdmin(*quickfix.Message, quickfix.SessionID)     {}
func (*floor) ToApp(*quickfix.Message, quickfix.SessionID) error { return nil }

func (*floor) FromAdmin(*quickfix.Message, quickfix.SessionID) quickfix.MessageRejectError {
	return nil
}
