package fix

import (
	"math"
	"slices"
)

// Query is a request that reads the market and changes nothing, so that a gateway answers it without a book.
// Its slices last as long as its Message's.
type Query struct {
	Kind         QueryKind
	ID           []byte // MDReqID, SecurityReqID, SecurityStatusReqID or TradSesReqID
	Subscription Subscription
	// Symbols has no repeats. It is empty for every instrument, on a SessionStatusQuery, and perhaps on an Unsubscribe.
	Symbols [][]byte
	Fault   QueryFault // a reason to answer with AppendQueryRefusal

	// A MarketDataQuery's.
	Depth                int  // levels on each side; zero for all
	FullRefresh          bool // each update is to be a snapshot
	Bids, Offers, Trades bool
}

// QueryKind says what a query asks for.
type QueryKind uint8

// The queries.
const (
	MarketDataQuery QueryKind = iota + 1
	ListQuery
	DefinitionQuery
	SecurityStatusQuery
	SessionStatusQuery
)

// Subscription is FIX's SubscriptionRequestType (263).
type Subscription uint8

// The kinds of subscription.
const (
	Snapshot Subscription = iota
	Subscribe
	Unsubscribe
)

// MaxQuerySymbols is how many symbols one MarketDataRequest may name.
const MaxQuerySymbols = 100

func (m *Message) readQuery() {
	// The first required field of each query is its ID.
	q := Query{Kind: m.layout.Query, ID: m.text(m.layout.Required[0]), Symbols: m.symbols[:0]}
	if n := m.number(tagSubscriptionRequestType); n != 0 {
		q.Subscription = Subscription(n - '0')
	}
	switch q.Kind {
	case MarketDataQuery:
		m.readMarketDataQuery(&q)
	case ListQuery:
		m.readSelection(&q, tagSecurityListRequestType, 4)
	case DefinitionQuery:
		m.readSelection(&q, tagSecurityRequestType, 8)
	case SecurityStatusQuery:
		q.Symbols = append(q.Symbols, m.text(tagSymbol))
	}
	if m.symbols = q.Symbols; m.Reject == nil {
		m.Query = q
	}
}

// readSelection takes a request that names no instrument as one for all, since engines differ on how to ask for that.
func (m *Message) readSelection(q *Query, typeTag int, all int64) {
	n := m.number(typeTag)
	if !slices.ContainsFunc(fieldByTag[typeTag].Values, func(v Value) bool { return int64(v.Code[0]-'0') == n }) {
		q.Fault = UnsupportedQuery
	}
	if symbol := m.symbol(); symbol != nil && n != all {
		q.Symbols = append(q.Symbols, symbol)
	}
}

var symbolRule = newRule(tagSymbol)

func (m *Message) readMarketDataQuery(q *Query) {
	m.checkGroupCounts()
	for _, f := range m.members {
		value := m.valueOf(f)
		if f.tag == tagMDEntryType {
			// Engines ask for every type that they can show, so one that the venue lacks is no fault beside one that it has.
			q.Bids, q.Offers = q.Bids || string(value) == "0", q.Offers || string(value) == "1"
			q.Trades = q.Trades || string(value) == "2"
			continue
		}
		m.check(&symbolRule, value)
		if len(q.Symbols) <= MaxQuerySymbols && !slices.ContainsFunc(q.Symbols, func(s []byte) bool { return string(s) == string(value) }) {
			q.Symbols = append(q.Symbols, value)
		}
	}
	if q.Subscription == Unsubscribe {
		return // its MDReqID says all
	}
	for _, tag := range [...]int{tagNoMDEntryTypes, tagNoRelatedSym} {
		if m.number(tag) == 0 {
			m.fault(RequiredTagMissing, tag, "must count at least one entry, except to unsubscribe")
		}
	}
	q.Depth = int(min(m.number(tagMarketDepth), math.MaxInt32))
	q.FullRefresh = m.has(tagMDUpdateType) && m.number(tagMDUpdateType) == 0
	switch {
	case len(q.Symbols) > MaxQuerySymbols:
		q.Fault, q.Symbols = TooManySymbols, q.Symbols[:MaxQuerySymbols]
	case m.number(tagMDUpdateType) > 1:
		q.Fault = UnsupportedUpdateType
	case m.has(tagAggregatedBook) && !m.flag(tagAggregatedBook):
		q.Fault = NotAggregated
	case !q.Bids && !q.Offers && !q.Trades:
		q.Fault = UnsupportedEntryType
	}
}
