package book

// Bounds limits what one session can make a market hold. They decide events, so replicas must agree on them.
type Bounds struct {
	OpenOrders int // past this, an order that could rest is refused with TooManyOpenOrders; see MaxSlices
	ClOrdIDs   int // past this many ClOrdIDs that are no longer live, the oldest is forgotten
	GraceTicks int // a ClOrdID is remembered for this many Ticks after it closes, even if the day rolls
}

// The standard bounds, for each session in each shard.
const (
	MaxOpenOrders         = 1_000_000
	MaxRememberedClOrdIDs = 100_000
	GraceTicks            = 900 // a quarter of an hour
)

// StandardBounds returns the bounds that New uses.
func StandardBounds() Bounds {
	return Bounds{OpenOrders: MaxOpenOrders, ClOrdIDs: MaxRememberedClOrdIDs, GraceTicks: GraceTicks}
}
