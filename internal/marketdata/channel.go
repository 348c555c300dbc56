package marketdata

import (
	"slices"

	"fixvenue/spec/fix"
)

// channel is one view of an instrument, and its latest updates. Each subscription has its own place in them.
type channel struct {
	view
	mirror        *mirror
	subscriptions map[*subscription]struct{}

	shown  [2][]fix.Level // if the view has a depth
	frames []frame
	next   uint64 // the number of the frame after them; zero is no frame's
	size   int
}

// view is what a subscriber wants of an instrument.
type view struct {
	depth       int // zero for all levels
	sides       [2]bool
	trades      bool
	fullRefresh bool
}

const (
	// MaxDepth is the most levels on each side that a request can name, and that one snapshot message holds.
	MaxDepth = 500
	// maxFrame is the size at which an incremental update is cut.
	maxFrame = 32 << 10
	// maxBacklog is how many bytes a subscription may fall behind before it is given a snapshot instead.
	maxBacklog = 1 << 20
	// frameOverhead is about what a message adds to its entries.
	frameOverhead = 100
)

func (m *mirror) channel(v view) *channel {
	c := m.channels[v]
	if c == nil {
		c = &channel{view: v, mirror: m, subscriptions: map[*subscription]struct{}{}, next: 1}
		m.channels[v] = c
		if v.depth > 0 {
			c.shown = c.levels()
		}
	}
	return c
}

func (c *channel) levels() (levels [2][]fix.Level) {
	for side, wanted := range c.sides {
		if wanted {
			levels[side] = c.mirror.best(side, c.depth)
		}
	}
	return levels
}

// publish adds the frames for what has changed in the mirror, and reports whether there is anything to read.
func (c *channel) publish() bool {
	m, changes := c.mirror, c.changes()
	if m.reloaded {
		c.frames, c.size, c.next = nil, 0, c.next+1
		return true
	}
	var trades []news
	if c.trades {
		trades = m.trades
	}
	if len(changes)+len(trades) == 0 {
		return false
	}
	var frames []frame
	if c.fullRefresh {
		frames = []frame{refresh(c.shown, trades)}
	} else {
		frames = increments(m.symbol, trades, changes)
	}
	// The newest frames are kept whatever their size, so that a reader that keeps up misses nothing.
	for unread := c.unread(); c.size > maxBacklog || len(c.frames) > unread; {
		c.size -= frameOverhead + len(c.frames[0].run)
		c.frames[0], c.frames = frame{}, c.frames[1:]
	}
	for _, f := range frames {
		c.frames, c.size, c.next = append(c.frames, f), c.size+frameOverhead+len(f.run), c.next+1
	}
	return true
}

// unread is how many frames the slowest subscription has yet to send, of those that can still catch up.
func (c *channel) unread() (most int) {
	for sub := range c.subscriptions {
		if behind := c.next - sub.next; behind <= uint64(len(c.frames)) {
			most = max(most, int(behind))
		}
	}
	return most
}

type change struct{ old, now fix.Level }

// changes returns how the view differs from the last update.
func (c *channel) changes() (changes []change) {
	m := c.mirror
	if c.depth == 0 {
		for _, old := range m.before {
			if now := m.now(old); c.sides[sideOf(old)] && now != old {
				changes = append(changes, change{old, now})
			}
		}
		return changes
	}
	levels := c.levels()
	for side, now := range levels {
		for old := c.shown[side]; len(old)+len(now) > 0; {
			switch {
			case len(now) == 0 || len(old) > 0 && rankOf(old[0]) < rankOf(now[0]):
				changes, old = append(changes, change{old[0], emptied(old[0])}), old[1:]
			case len(old) == 0 || rankOf(now[0]) < rankOf(old[0]):
				changes, now = append(changes, change{emptied(now[0]), now[0]}), now[1:]
			default:
				if old[0] != now[0] {
					changes = append(changes, change{old[0], now[0]})
				}
				old, now = old[1:], now[1:]
			}
		}
	}
	c.shown = levels
	return changes
}

// since returns the frames from a number on, unless they are gone.
func (c *channel) since(number uint64) ([]frame, bool) {
	first := c.next - uint64(len(c.frames))
	if number < first {
		return nil, false
	}
	return slices.Clone(c.frames[number-first:]), true
}
