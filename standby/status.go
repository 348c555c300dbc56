package standby

import (
	"context"
	"slices"
	"time"

	"fixvenue/book"
	"fixvenue/internal/wake"
)

// Status is where a replica stands.
type Status struct {
	Active bool
	Epoch  book.Epoch  // the shard's, as far as the replica has read
	Seq    book.SeqNum // the last command applied, or the probe
	// Agreed is the last published event, of those that the replica has found to be its own, byte for byte.
	Agreed   book.EventNum
	Waiting  book.EventNum // how many more it has made
	Diverged bool          // a published event was not its own, and it has stopped
	// Behind is how long after its time the replica applies a tick, or how overdue the next one is.
	Behind time.Duration
	Orders int // open or remembered
	// The rest is set by a probe that the replica has reached.
	Lag     book.SeqNum   // how many commands it had yet to apply when probed
	CatchUp time.Duration // how long it took to apply them
	Hash    uint64        // of the book at the probe
	Probed  bool
}

// probe is the book as it stood at a Probe command.
type probe struct {
	name  string
	seq   book.SeqNum
	image *book.Image
}

const (
	maxProbes = 4
	// probeLife bounds how long an image keeps old pages of the book in memory.
	probeLife = 5 * time.Second
)

// Status returns where the replica stands now. It takes no time, and touches neither the log nor the book.
func (e *Engine) Status() Status {
	e.mu.Lock()
	defer e.mu.Unlock()
	return Status{
		Active: e.epoch != 0, Epoch: e.published.Owner.Epoch, Seq: e.seq, Orders: e.orders,
		Agreed: e.backlog.confirmed, Waiting: e.backlog.last - e.backlog.confirmed, Diverged: e.diverged,
		Behind: max(0, e.tickDelay, time.Since(e.lastTick)-TickEvery),
	}
}

// Probe puts a named mark in the commands, and returns the replica's status there. Replicas that are given the same
// name stop at the same mark, the first, so their hashes can be compared while trading goes on.
// If ctx ends before the replica gets there, the status has no hash.
func (e *Engine) Probe(ctx context.Context, name string) Status {
	before, start := e.Status(), time.Now()
	if err := e.submit(ctx, &book.Command{Kind: book.Probe, ClOrdID: []byte(name)}); err != nil {
		return e.Status()
	}
	var found probe
	e.mu.Lock()
	err := wake.Until(ctx, &e.changed, func() bool {
		i := e.findProbe(name)
		if i >= 0 {
			found = e.probes[i]
		}
		return i >= 0
	})
	e.mu.Unlock()
	status := e.Status()
	if err == nil {
		status.Seq, status.Lag, status.CatchUp = found.seq, found.seq-min(found.seq, before.Seq+1), time.Since(start)
		status.Hash, status.Probed = found.image.Hash(), true
	}
	return status
}

func (e *Engine) findProbe(name string) int {
	return slices.IndexFunc(e.probes, func(p probe) bool { return p.name == name })
}

// noteProbe runs on the matching goroutine.
func (e *Engine) noteProbe(cmd *book.Command) {
	name := string(cmd.ClOrdID)
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.findProbe(name) >= 0 {
		return
	}
	if len(e.probes) == maxProbes {
		e.probes = slices.Delete(e.probes, 0, 1)
	}
	e.probes = append(e.probes, probe{name, cmd.Seq, e.market.Freeze()})
	time.AfterFunc(probeLife, func() {
		e.mu.Lock()
		defer e.mu.Unlock()
		e.probes = slices.DeleteFunc(e.probes, func(p probe) bool { return p.name == name })
	})
}

// Silence returns how long it is since the replica saw anything published.
func (e *Engine) Silence() time.Duration {
	e.mu.Lock()
	defer e.mu.Unlock()
	return time.Since(e.heard)
}
