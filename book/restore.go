package book

import (
	"errors"
	"fmt"
	"io"
	"time"

	"fixvenue/book/internal/blocks"
	"fixvenue/book/internal/store"
)

// restorer rebuilds a market from a snapshot. Checksums catch damage; the checks here keep even
// a well-summed snapshot from breaking an invariant that Apply relies on.
type restorer struct {
	*Market
	in       *blocks.Reader
	listed   *instrument
	current  *session
	extra    store.Ref // of the next order
	awaited  int       // orders that an alias has named and no record has yet described
	unqueued int       // open orders that have no place in a queue yet
	queues   []restoredQueue
}

// Restore reads a snapshot that an Image wrote, and nothing past its end.
func Restore(r io.Reader) (*Market, error) {
	m, err := restore(r)
	if err != nil {
		return nil, fmt.Errorf("restore book snapshot: %w", err)
	}
	return m, nil
}

func restore(r io.Reader) (*Market, error) {
	var start [len(snapshotMagic) + 1]byte
	if _, err := io.ReadFull(r, start[:]); err != nil {
		return nil, fmt.Errorf("read its version: %w", err)
	}
	if magic := start[:len(snapshotMagic)]; string(magic) != snapshotMagic {
		return nil, fmt.Errorf("it starts with %q, so it is not one", magic)
	}
	if version := start[len(snapshotMagic)]; version != snapshotVersion {
		return nil, fmt.Errorf("it has format version %d, and this release reads only %d", version, snapshotVersion)
	}
	rs := restorer{Market: New(0), in: blocks.NewReader(r)}
	rs.in.Fail(rs.readHeader())
	for rs.in.More() {
		rs.in.Fail(rs.readRecord())
	}
	if rs.awaited > 0 || rs.unqueued > 0 {
		rs.in.Fail(fmt.Errorf("%d orders are missing, and %d are in no queue", rs.awaited, rs.unqueued))
	}
	if err := rs.in.Err(); err != nil {
		return nil, err
	}
	rs.buildLadders()
	return rs.Market, nil
}

func (rs *restorer) readHeader() error {
	in := rs.in
	if !in.More() || in.Byte() != headerRecord {
		return errors.New("no header")
	}
	rs.header = header{
		firstID: in.Uint(), bounds: Bounds{OpenOrders: int(in.Uint()), ClOrdIDs: int(in.Uint()), GraceTicks: int(in.Uint())},
		today: day(in.Uint()), ticks: tickNum(in.Uint()), dayBegan: tickNum(in.Uint()),
		lastEvent: EventNum(in.Uint()), lastOrder: orderNumber(in.Uint()), lastTrade: in.Uint(),
		calendar: Calendar{time.Duration(in.Uint()), in.Bool()}, state: TradingState(in.Byte()),
	}
	if rs.bounds.OpenOrders < 1 || rs.bounds.ClOrdIDs < 1 || rs.lastOrder >= IDsPerShard || rs.state > Halted {
		return fmt.Errorf("impossible header %+v", rs.header)
	}
	return nil
}

func (rs *restorer) readRecord() error {
	switch tag := rs.in.Byte(); tag {
	case instrumentRecord:
		return rs.readListing()
	case moveRecord:
		return rs.readMove()
	case killedRecord:
		rs.killedFirms = append(rs.killedFirms, string(rs.in.Bytes()))
		return nil
	case bustedRecord:
		rs.busted = append(rs.busted, TradeID(rs.in.Uint()))
		return nil
	case sessionRecord:
		return rs.readStanding()
	case refusalRecord, aliasRecord, orderRecord:
		return rs.readName(tag)
	case extraRecord:
		rs.readExtra()
		return nil
	case queueRecord:
		return rs.readQueued()
	default:
		return fmt.Errorf("unknown record %q", tag)
	}
}
