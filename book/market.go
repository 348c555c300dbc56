// Package book matches the orders of one shard. A Market is a pure function of its commands: it has no I/O,
// clock or goroutine, so every replica, replay and restored snapshot gives the same events. A member's mistake
// is an event and never a panic, and in a steady state nothing is allocated.
package book

import "fixvenue/book/internal/store"

// Market is the state of one shard: its instruments, their resting orders, and what each session has sent.
// It is for one goroutine at a time.
type Market struct {
	header
	records
	rulings
	instruments registry[instrument]
	sessions    registry[session]

	// Derived from the above, and left out of snapshots.
	levels    store.Slab[level]
	byNumber  store.Numbers
	expiries  struct{ byTime, byDate agenda }
	alarms    struct{ graces, halts, watches alarm }
	hasher    store.Hasher
	forgotten []forgottenName // at most store.Batch
	touched   uint32          // keeps the compiler from dropping reads that are made for the cache

	// The Apply in progress.
	seq       SeqNum
	time      Time
	out       []Event
	take      func([]Event)          // nil unless it is a Stream
	batch     []Event                // for Streams
	ahead     [ReadAhead]identifiers // likewise
	triggered []store.Ref            // stop orders, in the order in which they are to run
	changes   []levelChange
}

// header is a market's identity and counters.
type header struct {
	firstID   uint64 // what the shard adds to a count to make an ID
	bounds    Bounds
	today     day
	ticks     tickNum
	dayBegan  tickNum // the Tick that began today
	lastEvent EventNum
	lastOrder orderNumber
	lastTrade uint64
	calendar  Calendar     // as of the last Tick
	state     TradingState // an operator's, for the whole shard
}

// rulings are operators' decisions that belong to no session or instrument. Each is a sorted set.
type rulings struct {
	killedFirms []string
	busted      []TradeID
}

// records is the part of a market that grows with its orders. It is free of pointers and cheap to freeze.
//
// Events point into it, and freed space keeps its bytes only until it is reused. So a command stores all that
// it brings before it frees anything.
type records struct {
	orders  store.Slab[order]
	names   store.Slab[name]
	texts   store.Texts
	retired store.Queues
	extras  store.Slab[extra]
}

// IDsPerShard is the distance between the OrderIDs, ExecIDs and TradeIDs of one shard and the next.
const IDsPerShard = 1_000_000_000_000_000

// New returns an empty market with the standard bounds.
func New(shard int) *Market { return NewBounded(shard, StandardBounds()) }

// NewBounded returns an empty market with bounds of its own, each at least 1. Snapshots carry them.
func NewBounded(shard int, bounds Bounds) *Market {
	m := &Market{
		header:   header{firstID: uint64(shard) * IDsPerShard, bounds: bounds},
		byNumber: store.NewNumbers(),
		hasher:   store.NewHasher(),
		batch:    make([]Event, 0, MaxBatch),
	}
	m.orders.Reserve() // reading ahead follows Refs without checking them
	m.names.Reserve()
	return m
}

// Apply runs one sequenced command and appends its events, at least one, to out in publication order.
// A refusal is an event, so that every replica refuses alike.
func (m *Market) Apply(cmd *Command, out []Event) []Event {
	var ids identifiers
	m.identify(cmd, &ids)
	m.out = out
	m.apply(cmd, &ids)
	out, m.out = m.out, nil
	return out
}

func (m *Market) apply(cmd *Command, ids *identifiers) {
	m.seq, m.time = cmd.Seq, cmd.Time
	before := m.lastEvent
	switch cmd.Kind {
	case NewOrder, Cancel, Replace:
		m.request(cmd, ids)
	case Status:
		m.status(cmd)
	case MassCancel:
		m.massCancel(cmd)
	case MassStatus:
		m.massStatus(cmd)
	case List, Amend, SetState, Kill, Revive, Bust, Copy:
		m.operate(cmd)
	case Watch, RenewWatch:
		m.watch(cmd)
	case Tick:
		m.tick(cmd.control().Calendar)
	case Probe:
		m.emit(Noted).Memo = cmd.memo()
	case Logon:
		m.logon(cmd)
	case Disconnect, Fence:
		m.disconnect(m.session(cmd.Session))
	}
	if len(m.changes) > 0 {
		m.publishLevels()
	}
	if m.lastEvent == before {
		m.emit(Noted)
	}
}

// Events is the number of the last event.
func (m *Market) Events() EventNum { return m.lastEvent }

// Size is the number of orders held, open or remembered.
func (m *Market) Size() int {
	m.release()
	return m.orders.Len()
}
