package fix

import (
	"cmp"
	"slices"
	"strconv"
)

// QueryFault is why a query is refused. Zero is none.
type QueryFault uint8

// The faults. Decode finds the first five, and the gateway the rest.
const (
	UnsupportedQuery QueryFault = iota + 1
	TooManySymbols
	UnsupportedUpdateType
	NotAggregated
	UnsupportedEntryType
	UnknownQuerySymbol
	DuplicateQueryID
	UnknownQueryID
	TooManySubscriptions
	UnsupportedDepth
	QueryNotPermitted
	QueryThrottled
	QueryUnavailable
)

// QueryFaultDef is how a QueryFault is told to a member. Text (58) is Code, a colon, a space and Text.
type QueryFaultDef struct {
	Code           string
	Text           string
	MDReqRejReason string // tag 281, on a MarketDataRequestReject; empty if FIX has no value for it
	ListResult     string // tag 560, on a SecurityList
}

// QueryFaults is indexed by QueryFault.
var QueryFaults = [...]QueryFaultDef{
	UnsupportedQuery:      {"UNSUPPORTED_REQUEST_TYPE", "instruments are selected by symbol, or all together", "", "1"},
	TooManySymbols:        {"TOO_MANY_SYMBOLS", "a request may name up to " + strconv.Itoa(MaxQuerySymbols) + " symbols", "2", "1"},
	UnsupportedUpdateType: {"UNSUPPORTED_UPDATE_TYPE", "the venue does not offer this MDUpdateType", "6", "1"},
	NotAggregated:         {"NOT_AGGREGATED", "the venue shows price levels, not orders", "7", "1"},
	UnsupportedEntryType:  {"UNSUPPORTED_ENTRY_TYPE", "the request asks for none of bids, offers and trades", "8", "1"},
	UnknownQuerySymbol:    {"UNKNOWN_SYMBOL", "the venue does not list this symbol", "0", "2"},
	DuplicateQueryID:      {"DUPLICATE_REQUEST_ID", "a subscription already has this ID", "1", "1"},
	UnknownQueryID:        {"UNKNOWN_REQUEST_ID", "no subscription has this ID", "", "1"},
	TooManySubscriptions:  {"TOO_MANY_SUBSCRIPTIONS", "this session has as many subscriptions as it may", "2", "1"},
	UnsupportedDepth:      {"UNSUPPORTED_DEPTH", "the venue does not offer this MarketDepth", "5", "1"},
	QueryNotPermitted:     {"NOT_PERMITTED", "this session may not make this request", "3", "3"},
	QueryThrottled:        {"THROTTLED", "the request is over a rate limit, and had no effect", "2", "4"},
	QueryUnavailable:      {"UNAVAILABLE", "the venue cannot answer now; ask again", "", "4"},
}

// AppendQueryRefusal appends the one message that refuses a query: a MarketDataRequestReject, a SecurityList or a
// SecurityDefinition with no instrument, the SecurityStatus of an unknown symbol, or else a BusinessMessageReject.
// detail, if any, stands for the fault's usual text.
func (e *Encoder) AppendQueryRefusal(dst []byte, seq uint64, q *Query, fault QueryFault, detail string) []byte {
	def, unknown := &QueryFaults[fault], fault == UnknownQuerySymbol
	var at draft
	switch {
	case q.Kind == MarketDataQuery:
		dst, at = e.begin(dst, 'Y', seq)
		dst = appendText(appendText(dst, "262=", q.ID), "281=", def.MDReqRejReason)
	case q.Kind == ListQuery:
		dst, at = e.beginListing(dst, 'y', seq, q.ID)
		return at.finish(appendText(dst, "560=", def.ListResult)) // it has no Text outside its entries
	case q.Kind == DefinitionQuery:
		dst, at = e.beginDefinition(dst, seq, q.ID, choose(unknown, '6', '5'), 0)
	case q.Kind == SecurityStatusQuery && unknown:
		dst, at = e.begin(dst, 'f', seq)
		dst = append(appendText(appendText(dst, "324=", q.ID), "55=", q.Symbols[0]), "326=20\x01"...)
		if e.dialect == FIX42 {
			return at.finish(dst)
		}
	default:
		asked := Inbound[slices.IndexFunc(Inbound, func(def MessageDef) bool { return def.Query == q.Kind })]
		dst, at = e.begin(dst, 'j', seq)
		dst = appendText(appendText(dst, "372=", asked.MsgType), "379=", q.ID)
		dst = appendChar(dst, "380=", choose(fault == QueryUnavailable, '0'+NotAvailable, '0'))
	}
	return at.finish(appendReason(dst, def.Code, cmp.Or(detail, def.Text)))
}
