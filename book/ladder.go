package book

import (
	"cmp"
	"math"

	"github.com/emirpasic/gods/trees/redblacktree"

	"fixvenue/spec/decimal"
)

// ladder is one side of an instrument's book. A red-black tree orders its levels. The tree allocates and is slow
// to search, so it is asked only where a new level goes; a map finds a level, and matching follows a ring of them.
type ladder struct {
	instrument *instrument
	direction  rank // +1 for asks, -1 for bids
	total      uint128

	tree   *redblacktree.Tree // keyed by *level, which needs no boxing
	byRank map[rank]*level
	end    level  // closes the ring, and ranks behind every limit
	best   *level // every level ahead of it is empty

	idle idleLevels

	stops agenda // the stop orders that will trade with this side, by the rank of their StopPx
}

// rank is a price, negated for bids, so that on either side the lowest trades first.
type rank int64

// noLimit is the limit of a market order.
const noLimit rank = decimal.Max

func (d *ladder) init(in *instrument, direction rank) {
	d.instrument, d.direction = in, direction
	d.tree = redblacktree.NewWith(func(a, b any) int { return cmp.Compare(a.(*level).rank, b.(*level).rank) })
	d.byRank = map[rank]*level{}
	d.end = level{rank: math.MaxInt64, ahead: &d.end, behind: &d.end}
	d.best = &d.end
}

func (d *ladder) rank(price Price) rank { return rank(price) * d.direction }

func (d *ladder) side() Side {
	if d.direction < 0 {
		return Buy
	}
	return Sell
}

// bestPrice is zero if nothing rests.
func (d *ladder) bestPrice() Price {
	if l := d.bestWithin(noLimit); l != nil {
		return l.price()
	}
	return 0
}

// bestWithin returns the first level with an order, or nil if that is past the limit.
func (d *ladder) bestWithin(limit rank) *level {
	for ; d.best.rank <= limit; d.best = d.best.behind {
		if !d.best.empty() {
			return d.best
		}
	}
	return nil
}

// offers reports whether qty rests within the limit. It reads level totals, never orders.
func (d *ladder) offers(qty Qty, limit rank) bool {
	if short := d.total.less(wide(qty)); short || limit == noLimit {
		return !short
	}
	var sum uint128
	for l := d.best; l.rank <= limit; l = l.behind {
		if sum.add(l.total); !sum.less(wide(qty)) {
			return true
		}
	}
	return false
}

func (d *ladder) insert(l *level) {
	l.ahead = &d.end
	if node, found := d.tree.Floor(l); found {
		l.ahead = node.Key.(*level)
	}
	l.behind = l.ahead.behind
	l.ahead.behind, l.behind.ahead = l, l
	d.tree.Put(l, nil)
	d.byRank[l.rank] = l
}

func (d *ladder) remove(l *level) {
	if d.best == l {
		d.best = l.behind
	}
	l.ahead.behind, l.behind.ahead = l.behind, l.ahead
	d.tree.Remove(l)
	delete(d.byRank, l.rank)
}
