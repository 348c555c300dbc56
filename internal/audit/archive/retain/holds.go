package retain

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"log/slog"

	"fixvenue/internal/audit/store"
	"fixvenue/sequencer"
	"fixvenue/session"
)

func (p *pruner) hold(stream sequencer.Stream, from sequencer.Offset, reason string) {
	if held, ok := p.holds[stream]; !ok || from < held.From {
		p.holds[stream] = session.Hold{Stream: stream, From: from, Reason: reason}
	}
}

func (p *pruner) findHolds(ctx context.Context) error {
	for stream := range p.firsts {
		if _, to := p.archive.Span(stream); stream == store.Journal {
			p.hold(stream, to-1, "it is not archived yet") // the last archived record ties the two together
		} else if !store.HoldsStates(stream) {
			p.hold(stream, to, "it is not archived yet")
		}
	}
	holds, err := session.Holds(ctx, session.Options{Shards: p.store.Shards(), Log: p.store.Live(), Logger: slog.Default()})
	if err != nil {
		return err
	}
	for _, h := range holds {
		p.hold(h.Stream, h.From, h.Reason)
	}
	err = p.holdStates(ctx, sequencer.Stream{Topic: sequencer.Checkpoints}, "checkpoint", p.checkpointNeeds)
	for shard := 0; shard < p.store.Shards() && err == nil; shard++ {
		err = p.holdStates(ctx, sequencer.Stream{Topic: sequencer.Snapshots, Shard: shard}, "snapshot", func(r io.Reader) (needs, error) {
			return snapshotNeeds(r, shard)
		})
	}
	return err
}

// needs is where a start from a saved state begins to read.
type needs map[sequencer.Stream]sequencer.Offset

// checkpointNeeds gives, with no checkpoint, what a start needs that has none.
func (p *pruner) checkpointNeeds(r io.Reader) (_ needs, err error) {
	position := &sequencer.Position{}
	if r != nil {
		if position, err = session.ReadPosition(r); err != nil {
			return nil, err
		}
	}
	n := needs{store.Journal: position.Journal.Next}
	for shard := range p.store.Shards() {
		n[sequencer.Stream{Topic: sequencer.Events, Shard: shard}] = position.EventsOf(shard).Next
	}
	return n, nil
}

func snapshotNeeds(r io.Reader, shard int) (_ needs, err error) {
	var readers sequencer.Readers
	if r != nil {
		readers, err = sequencer.ReadReaders(bufio.NewReader(r))
	}
	return needs{{Topic: sequencer.Commands, Shard: shard}: readers.Commands.Next, {Topic: sequencer.Events, Shard: shard}: readers.Events.Next}, err
}

// holdStates keeps the newest whole states, and all that a start from any of them reads. They are two at least, so
// that one may fail, and go back to the archive, so that all that is not archived can be audited without it.
func (p *pruner) holdStates(ctx context.Context, stream sequencer.Stream, name string, read func(io.Reader) (needs, error)) error {
	keep := func(n needs, first sequencer.Offset, reason string) (archived bool) {
		p.hold(stream, first, reason)
		archived = true
		for needed, from := range n {
			_, to := p.archive.Span(needed)
			archived = archived && from <= to
			p.hold(needed, from, reason)
		}
		return archived
	}
	whole := 0
	shelf := sequencer.Shelf{Log: p.store.Live(), Stream: stream, Logger: slog.Default()}
	enough, err := shelf.Find(ctx, func(state *sequencer.Saved) (bool, error) {
		n, err := read(state)
		if err == nil {
			_, err = io.Copy(io.Discard, state)
		}
		if err != nil {
			return false, err
		}
		whole++
		return keep(n, state.First, fmt.Sprintf("a restart may need the %s from then", name)) && whole > 1, nil
	})
	if err != nil || enough {
		return err
	}
	n, err := read(nil)
	keep(n, 0, fmt.Sprintf("there are too few %ss to restart from: it takes two, with one in the archived days", name))
	return err
}
