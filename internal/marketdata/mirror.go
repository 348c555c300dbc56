package marketdata

import (
	"github.com/emirpasic/gods/trees/redblacktree"
	"github.com/emirpasic/gods/utils"

	"fixvenue/book"
	"fixvenue/spec/fix"
)

// mirror is an instrument's levels as of the last update published, and the channels that show them.
type mirror struct {
	symbol   string
	sides    [2]*redblacktree.Tree // bids and offers: a *fix.Level by rank, best first
	missing  int64                 // how many levels of the book's snapshot have yet to come
	channels map[view]*channel
	top      [2][]fix.Level // the best levels, for all views to share; nil once one has changed
	ageing   bool           // its Watch was left out of the last renewal

	// Since the last update.
	changed  bool
	reloaded bool
	trades   []news
	before   []fix.Level // each level that has changed, as it was
	noted    map[place]struct{}
}

// unasked is how many levels are missing until a Watched says so.
const unasked = -1

type place struct {
	side  book.Side
	price book.Price
}

func newMirror(symbol string) *mirror {
	m := &mirror{symbol: symbol, missing: unasked, channels: map[view]*channel{}, noted: map[place]struct{}{}}
	for i := range m.sides {
		m.sides[i] = redblacktree.NewWith(utils.Int64Comparator)
	}
	return m
}

func (m *mirror) whole() bool { return m.missing == 0 }

func sideOf(l fix.Level) int {
	if l.Side == book.Buy {
		return 0
	}
	return 1
}

func rankOf(l fix.Level) int64 { return int64(l.Price) * int64(2*sideOf(l)-1) }

// apply needs nothing special for another gateway's Watch: a whole mirror is told the levels that it has.
func (m *mirror) apply(n *news) {
	switch {
	case n.kind == book.Watched && !m.whole():
		m.missing, m.reloaded, m.top = n.level.Orders, true, [2][]fix.Level{}
		m.sides[0].Clear()
		m.sides[1].Clear()
	case n.kind == book.Watched || m.missing == unasked:
	case n.kind != book.LevelChanged:
		m.trades = append(m.trades, *n)
	case m.missing > 0:
		m.missing--
		m.set(n.level)
	default:
		old, at := m.set(n.level), place{n.level.Side, n.level.Price}
		if _, noted := m.noted[at]; !noted {
			m.noted[at], m.before = struct{}{}, append(m.before, old)
		}
	}
}

// set returns the level as it was. One with no quantity is not in the book.
func (m *mirror) set(l fix.Level) (old fix.Level) {
	tree := m.sides[sideOf(l)]
	m.top[sideOf(l)] = nil
	found, ok := tree.Get(rankOf(l))
	if !ok {
		if l.Qty > 0 {
			tree.Put(rankOf(l), new(l))
		}
		return emptied(l)
	}
	kept := found.(*fix.Level)
	if old, *kept = *kept, l; l.Qty == 0 {
		tree.Remove(rankOf(l))
	}
	return old
}

// now returns the level at l's side and price.
func (m *mirror) now(l fix.Level) fix.Level {
	if found, ok := m.sides[sideOf(l)].Get(rankOf(l)); ok {
		return *found.(*fix.Level)
	}
	return emptied(l)
}

func emptied(l fix.Level) fix.Level { return fix.Level{Side: l.Side, Price: l.Price} }

// best returns up to depth levels of a side, or with no depth all of them. They never change.
func (m *mirror) best(side, depth int) []fix.Level {
	if size := m.sides[side].Size(); depth == 0 || depth > size {
		depth = size
	}
	if depth <= len(m.top[side]) {
		return m.top[side][:depth]
	}
	levels := make([]fix.Level, 0, depth)
	for it := m.sides[side].Iterator(); len(levels) < depth && it.Next(); {
		levels = append(levels, *it.Value().(*fix.Level))
	}
	if depth <= MaxDepth {
		m.top[side] = levels
	}
	return levels
}

// publish ends an update, and adds the subscribers that have something to read to woken.
func (m *mirror) publish(woken map[*Subscriber]struct{}) {
	if m.changed = false; !m.whole() {
		return
	}
	for _, c := range m.channels {
		if c.publish() {
			for sub := range c.subscriptions {
				sub.alert()
				woken[sub.subscriber] = struct{}{}
			}
		}
	}
	if len(m.noted) > keptRoom {
		m.noted = map[place]struct{}{} // or clearing it would cost as much in every later update
	}
	clear(m.noted)
	m.reloaded, m.trades, m.before = false, reuse(m.trades), reuse(m.before)
}

// keptRoom is the most items for which room is kept after a flood.
const keptRoom = 1 << 14

func reuse[T any](items []T) []T {
	if cap(items) > keptRoom {
		return nil
	}
	return items[:0]
}
