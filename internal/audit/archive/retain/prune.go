package retain

import (
	"cmp"
	"context"
	"crypto/ed25519"
	"errors"
	"fmt"
	"slices"
	"time"

	"fixvenue/internal/audit/archive"
	"fixvenue/internal/audit/store"
	"fixvenue/internal/audit/verify"
	"fixvenue/sequencer"
	"fixvenue/sequencer/disklog"
	"fixvenue/sequencer/kafkalog"
	"fixvenue/session"
)

// Pruning is what a prune frees, and why it frees no more.
type Pruning struct {
	Streams []Cut `json:"streams"`
	Bytes   int64 `json:"bytes,omitempty"` // known only of the embedded log
	Deleted bool  `json:"deleted"`
}

// Cut is what is freed of one stream.
type Cut struct {
	Stream  string           `json:"stream"`
	Records int64            `json:"records"`
	First   sequencer.Offset `json:"first"`          // of those that are kept
	Since   time.Time        `json:"since,omitzero"` // that one's time
	HeldBy  string           `json:"held_by"`
}

// Prune works out what the live log can do without, having checked the archive's copy against it and the signatures
// against keys. It deletes that only if told to. The venue may be running.
func Prune(ctx context.Context, source store.Source, keys []ed25519.PublicKey, remove bool) (_ *Pruning, err error) {
	s, err := openLive(ctx, source)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, s.Close()) }()
	p := &pruner{store: s, firsts: map[sequencer.Stream]sequencer.Offset{}, holds: map[sequencer.Stream]session.Hold{}}
	for _, stream := range sequencer.Streams(s.Shards()) {
		if p.firsts[stream], err = sequencer.First(ctx, s.Live(), stream); err != nil {
			return nil, err
		}
	}
	if p.archive, err = s.Archive(ctx); err != nil {
		return nil, err
	}
	if p.archive.Last() == nil {
		return nil, fmt.Errorf("there is no archive in %s, so nothing can be pruned: run fixvenue audit archive first, once a day has ended", source.ArchiveDir())
	}
	if err := p.checkArchive(ctx, keys); err != nil {
		return nil, fmt.Errorf("nothing was pruned: %w", err)
	}
	if err := p.findHolds(ctx); err != nil {
		return nil, fmt.Errorf("nothing was pruned: %w", err)
	}
	return p.cut(ctx, remove)
}

type pruner struct {
	store   *store.Store
	archive *archive.Archive
	firsts  map[sequencer.Stream]sequencer.Offset
	holds   map[sequencer.Stream]session.Hold // the earliest
}

// checkArchive reads back each file that has something that the live log has too.
func (p *pruner) checkArchive(ctx context.Context, keys []ed25519.PublicKey) error {
	if err := p.archive.Trust(keys); err != nil {
		return err
	}
	for stream, first := range p.firsts {
		if from, _ := p.archive.Span(stream); from > first && !store.HoldsStates(stream) {
			return fmt.Errorf("the live log has %s from offset %d, and the archive only from %d: put back the files before %s", stream, first, from, p.archive.Files[0].Name())
		}
	}
	return verify.Files(ctx, p.store, slices.DeleteFunc(slices.Clone(p.archive.Files), func(f *archive.File) bool {
		return !slices.ContainsFunc(f.Streams, func(s archive.Stretch) bool { return s.To > p.firsts[s.Stream()] })
	}))
}

func (p *pruner) cut(ctx context.Context, remove bool) (*Pruning, error) {
	keep := map[sequencer.Stream]sequencer.Offset{}
	for stream, first := range p.firsts {
		keep[stream] = max(first, p.holds[stream].From)
	}
	result := &Pruning{Deleted: remove}
	var carryOut func() error
	switch log := p.store.Owned().(type) {
	case *disklog.Reader:
		plan, err := log.PlanPrune(keep)
		if err != nil {
			return nil, err
		}
		p.shareFiles(plan)
		keep, result.Bytes, carryOut = plan.Firsts, plan.Bytes, func() error { return log.Prune(plan) }
	case *kafkalog.Log:
		carryOut = func() (err error) {
			for stream, first := range keep {
				if err == nil && first > p.firsts[stream] {
					err = log.Prune(ctx, stream, first)
				}
			}
			return err
		}
	}
	for _, stream := range sequencer.Streams(p.store.Shards()) {
		c := Cut{Stream: stream.String(), Records: int64(keep[stream] - p.firsts[stream]), First: keep[stream], HeldBy: p.holds[stream].Reason}
		if err := p.date(ctx, stream, &c); err != nil {
			return nil, err
		}
		result.Streams = append(result.Streams, c)
	}
	if !remove {
		return result, nil
	}
	return result, carryOut()
}

// shareFiles says of the streams that could lose more that it is another's hold that stops them.
func (p *pruner) shareFiles(plan *disklog.Pruning) {
	for stream, hold := range p.holds {
		if len(plan.HeldBy) == 0 {
			hold.Reason = "the file that is being written"
		} else if !slices.Contains(plan.HeldBy, stream) {
			hold.Reason = fmt.Sprintf("it shares its files with %s", plan.HeldBy[0])
		}
		p.holds[stream] = hold
	}
}

func (p *pruner) date(ctx context.Context, stream sequencer.Stream, c *Cut) error {
	end, err := p.store.End(ctx, stream)
	if err != nil || store.HoldsStates(stream) || c.First >= end {
		return err
	}
	rec, err := sequencer.At(ctx, p.store, stream, c.First)
	if t := timeOf(stream.Topic, rec, 0); t != 0 {
		c.Since = time.Unix(0, int64(t)).UTC()
	}
	return cmp.Or(err, ctx.Err())
}
