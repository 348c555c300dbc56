package session

import (
	"context"
	"time"

	"fixvenue/internal/wake"
	"fixvenue/spec/record"
)

func (k *Keeper) uptime() time.Duration { return time.Since(k.started) + 1 }

// sequence submits commands, and starts the clock on their shard.
func (k *Keeper) sequence(shard int, commands record.Items) {
	if owed := &k.feeds[shard].owed; owed.Load() == 0 {
		owed.Store(int64(k.uptime()))
	}
	k.wantsDisk.Store(true)
	k.sequencers[shard].Submit(commands)
}

// flushing notices a disk that hangs, since appends to it still succeed. While no member can be waiting for it,
// it looks only once a second. It also paces an idle journal.
func (k *Keeper) flushing(ctx context.Context) error {
	for look := time.Duration(0); ; look += followEvery {
		if k.wantsDisk.Swap(false) || look%time.Second == 0 {
			if err := k.Log.Flush(ctx); err != nil {
				return err
			}
		}
		k.flushed.Store(int64(k.uptime()))
		if err := wake.AtNext(ctx, followEvery); err != nil {
			return err
		}
		k.due.Send()
	}
}

// Stall returns how long it is since the journal last answered. When all is well it is a fraction of a second.
func (k *Keeper) Stall() time.Duration {
	return k.uptime() - time.Duration(min(k.alive.Load(), k.flushed.Load()))
}

// ShardStall returns how long commands have been waiting for a shard's log to take them, or for any event at all.
func (k *Keeper) ShardStall(shard int) time.Duration {
	stall := k.sequencers[shard].Stall()
	if owed := k.feeds[shard].owed.Load(); owed != 0 {
		stall = max(stall, k.uptime()-time.Duration(owed))
	}
	return stall
}

// Silence returns, by shard, how long it is since an event was read.
func (k *Keeper) Silence() []time.Duration {
	silence := make([]time.Duration, len(k.feeds))
	for shard, f := range k.feeds {
		f.mu.Lock()
		silence[shard] = time.Since(f.heard)
		f.mu.Unlock()
	}
	return silence
}
