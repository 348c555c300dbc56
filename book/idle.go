package book

// idleLevels queues a ladder's empty levels. Prices come back, so they are kept a while to spare the tree.
// They never show in an event or a snapshot. A level that is refilled keeps its place, and is passed over in its turn.
type idleLevels struct {
	oldest, newest *level
	count          int // of the queued levels that are empty
}

// A ladder's share of idle levels bounds both memory and how many of them one order can have to step over.
const (
	minIdleLevels    = 128
	maxIdleLevels    = 1024
	marketIdleLevels = 1 << 18
)

func idleLevelLimit(instruments int) int { return min(marketIdleLevels/(2*instruments), maxIdleLevels) }

func (q *idleLevels) add(l *level) {
	q.count++
	if l.waiting {
		return
	}
	l.waiting, l.nextWaiting = true, nil
	if q.oldest == nil {
		q.oldest = l
	} else {
		q.newest.nextWaiting = l
	}
	q.newest = l
}

func (q *idleLevels) takeOldest() *level {
	for {
		l := q.oldest
		q.oldest, l.waiting = l.nextWaiting, false
		if l.empty() {
			q.count--
			return l
		}
	}
}
