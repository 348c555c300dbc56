package standby

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"time"

	"fixvenue/book"
	"fixvenue/spec/record"
)

// History is what has befallen a shard's engines. They announce it in the commands, so every replica has the same
// one, and snapshots keep it.
type History struct {
	Cutovers   []Cutover        // the last MaxCutovers, oldest first
	Counts     map[Cause]uint64 // of all cutovers
	Divergence *Divergence      // the last, if there has been one
}

// MaxCutovers is how many cutovers a shard remembers.
const MaxCutovers = 100

// Cutover is a change of a shard's active engine.
type Cutover struct {
	Time  time.Time
	Epoch book.Epoch // the new one
	From  string     // empty if there was none, or it died before it could announce itself
	To    string
	Cause Cause
	// Gap is how long no engine was publishing. Unless the old engine was rotated out, it runs from the last event
	// that it published, which in a quiet market is up to a tick before it stopped.
	Gap time.Duration
}

// Cause is why an engine took over.
type Cause string

// The causes.
const (
	Start    Cause = "start" // it started, and found the shard vacant
	Rotation Cause = "rotation"
	Failover Cause = "failover"
)

// Divergence is a replica's finding that the published events were not its own.
type Divergence struct {
	Time time.Time
	Node string
}

// news travels as JSON in the Memo of a Probe, which the book passes over.
type news struct {
	Cutover    *Cutover    `json:",omitempty"`
	Deposed    book.Epoch  `json:",omitempty"` // by the cutover
	Divergence *Divergence `json:",omitempty"`
}

// announceWait keeps a log that does not answer from holding up what is being announced.
const announceWait = 2 * time.Second

// History returns the shard's history, as far as the replica has read.
func (e *Engine) History() History {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.history.clone()
}

func (h *History) clone() History {
	return History{slices.Clone(h.Cutovers), maps.Clone(h.Counts), h.Divergence}
}

func (e *Engine) announce(ctx context.Context, n news) {
	ctx, cancel := context.WithTimeout(ctx, announceWait)
	defer cancel()
	memo, err := json.Marshal(n)
	if err == nil {
		err = e.submit(ctx, &book.Command{Kind: book.Probe, Memo: memo})
	}
	if err != nil {
		e.Logger.Warn("the shard's history may lack an entry", "entry", string(memo), "error", err)
	}
}

// noteNews runs on the matching goroutine. What it cannot read is no reason to stop matching.
func (e *Engine) noteNews(memo []byte) {
	var n news
	if json.Unmarshal(memo, &n) != nil {
		return
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.history.Divergence = cmp.Or(n.Divergence, e.history.Divergence)
	if n.Cutover != nil {
		e.history.add(*n.Cutover, n.Deposed)
	}
}

// CutoverIn returns the cutover that a Probe's Memo announces, if any. It has no From.
func CutoverIn(memo []byte) (Cutover, bool) {
	var n news
	if json.Unmarshal(memo, &n) != nil || n.Cutover == nil {
		return Cutover{}, false
	}
	return *n.Cutover, true
}

func (h *History) add(c Cutover, deposed book.Epoch) {
	at, _ := slices.BinarySearchFunc(h.Cutovers, c.Epoch, func(c Cutover, epoch book.Epoch) int { return cmp.Compare(c.Epoch, epoch) })
	if at > 0 && h.Cutovers[at-1].Epoch == deposed {
		c.From = h.Cutovers[at-1].To
	}
	h.Cutovers = slices.Insert(h.Cutovers, at, c)
	h.Cutovers = h.Cutovers[max(0, len(h.Cutovers)-MaxCutovers):]
	if h.Counts == nil {
		h.Counts = map[Cause]uint64{}
	}
	h.Counts[c.Cause]++
}

// lastPublished returns the time of the last event published, or zero if there is none.
func (e *Engine) lastPublished() time.Time {
	e.mu.Lock()
	events, last := e.newest, book.Event{Time: e.opened}
	e.mu.Unlock()
	var item []byte
	for len(events) > 0 {
		item, _ = events.Next() // these bytes equal what this replica encoded
	}
	if item != nil {
		_ = record.DecodeEvent(item, &last)
	}
	if last.Time == 0 {
		return time.Time{}
	}
	return time.Unix(0, int64(last.Time))
}
