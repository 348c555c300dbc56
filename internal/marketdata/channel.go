package marketdata

import "fixvenue/spec/fix"

// channel is one view of an instrument, and its latest updates. Each subscription has its own place in them.
type channel struct {
	view
	mirror        *mirror
	subscriptions map[*subscription]struct{}

	shown  [2][]fix.Level // if the view has a depth
	frames []frame
	next   uint64 // the number of the frame after them; zero is no frame's
	owing  int    // how many subscriptions have yet to send some of them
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
	// maxOwed is the same for all of a subscriber's together.
	maxOwed = 16 << 20
	// frameOverhead is about what a message adds to its entries.
	frameOverhead = 100
)

func (m *mirror) channel(v view) *channel {
	c := m.channels[v]
	if c == nil {
		c = &channel{view: v, mirror: m, subscriptions: map[*subscription]struct{}{}, next: 1}
		m.channels[v] = c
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
	m, following := c.mirror, false
	for sub := range c.subscriptions {
		if m.reloaded {
			sub.skipTo(0)
		}
		following = following || sub.next != 0
	}
	if !following {
		return m.reloaded // each waits for a snapshot, so an update would be work for nobody
	}
	changes := c.changes()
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
	c.add(frames)
	return true
}

// add keeps the newest frames whatever their size, so that a reader that keeps up misses nothing.
func (c *channel) add(frames []frame) {
	size := 0
	for _, f := range frames {
		size += frameOverhead + len(f.run)
	}
	oldest := c.next
	for sub := range c.subscriptions {
		if sub.owed > maxBacklog || sub.owed > 0 && sub.subscriber.owed > maxOwed {
			sub.skipTo(0)
		}
		if sub.next != 0 {
			sub.owe(size)
			oldest = min(oldest, sub.next)
		}
	}
	sent := len(c.frames) - int(c.next-oldest)
	clear(c.frames[:sent])
	if c.frames, c.next = append(c.frames[sent:], frames...), c.next+uint64(len(frames)); c.owing == 0 {
		c.frames = nil
	}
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

// since returns the frames from a number on.
func (c *channel) since(number uint64) []frame { return c.frames[len(c.frames)-int(c.next-number):] }
