package book

// Bounds limits what one session can make a market hold. They decide events, so replicas must agree on them.
type Bounds struct {
	OpenOrders int // past this, an order that could rest is refused with TooManyOpenOrders
	ClOrdIDs   int // past this many ClOrdIDs that are no longer live, the oldest is forgotten
}

// The standard bounds, for each session in each shard.
const (
	MaxOpenOrders         = 1_000_000
	MaxRememberedClOrdIDs = 100_000
)

// StandardBounds returns the bounds that New uses.
func StandardBounds() Bounds {
	return Bounds{OpenOrders: MaxOpenOrders, ClOrdIDs: MaxRememberedClOrdIDs}
}
