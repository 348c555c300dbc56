package book

import "fixvenue/book/internal/store"

// level is the orders that rest at one price. Levels are never frozen, so their addresses do not change.
type level struct {
	rank   rank
	total  uint128 // of its orders' LeavesQty, hidden or not
	queue  orderList
	orders int32
	hidden uint128

	ladder        *ladder
	ref           store.Ref
	waiting       bool // it is in the ladder's idleLevels
	nextWaiting   *level
	ahead, behind *level
}

func (l *level) empty() bool { return l.queue.head == 0 }

func (l *level) price() Price { return Price(l.rank * l.ladder.direction) }

// reduce is the first step of any change to the orders that a level already has.
func (m *Market) reduce(l *level, qty Qty) {
	if l.ladder.instrument.watched() {
		m.note(l)
	}
	l.total.sub(wide(qty))
	l.ladder.total.sub(wide(qty))
}

// rest puts an order at the back of the queue at its price.
func (m *Market) rest(d *ladder, ref store.Ref, o *order) {
	l := m.levelFor(d, d.rank(o.price))
	if l.rank < d.best.rank {
		d.best = l
	}
	if d.instrument.watched() {
		m.note(l)
	}
	if o.extra != 0 {
		l.hidden.add(wide(m.hidden(o)))
	}
	l.orders++
	o.level = l.ref
	m.push(&l.queue, inLevel, ref, o)
	l.total.add(wide(o.leavesQty()))
	d.total.add(wide(o.leavesQty()))
}

// shrink takes quantity from a resting order that keeps its place. Hidden quantity goes first.
func (m *Market) shrink(o *order, by Qty) {
	l := m.levels.At(o.level)
	m.reduce(l, by)
	l.hidden.sub(wide(min(by, m.hidden(o))))
}

// levelFor returns the level that an order is about to join.
func (m *Market) levelFor(d *ladder, r rank) *level {
	if l := d.byRank[r]; l != nil {
		if l.empty() {
			d.idle.count--
		}
		return l
	}
	ref, l := m.levels.Alloc()
	*l = level{rank: r, ladder: d, ref: ref}
	d.insert(l)
	return l
}

// lift takes a resting order out of its queue, or a waiting one out of its agenda.
func (m *Market) lift(o *order) {
	if o.level == 0 {
		m.unpark(o)
		return
	}
	l := m.levels.At(o.level)
	m.reduce(l, o.leavesQty())
	if o.extra != 0 {
		l.hidden.sub(wide(m.hidden(o)))
	}
	l.orders--
	m.unlink(&l.queue, inLevel, o)
	if !l.empty() {
		return
	}
	d := l.ladder
	d.idle.add(l)
	for d.idle.count > minIdleLevels && d.idle.count > idleLevelLimit(len(m.instruments.all)) {
		oldest := d.idle.takeOldest()
		d.remove(oldest)
		m.levels.Free(oldest.ref)
	}
}
