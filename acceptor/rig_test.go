package acceptor_test

import (
	"context"
	"errors"
	"log/slog"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"fixvenue/acceptor"
	"fixvenue/book"
	"fixvenue/config"
	"fixvenue/internal/admission"
	"fixvenue/sequencer"
	"fixvenue/sequencer/disklog"
	"fixvenue/session"
	"fixvenue/standby"
)

// rig is a gateway and an engine for each shard over a log whose topics can be stalled, in a process that can be crashed.
type rig struct {
	sequencer.Log
	crash  context.CancelFunc
	guard  *admission.Guard
	keeper *session.Keeper
	stalls sync.Map // of a topic to a channel that is closed when it resumes

	unreadable atomic.Bool // what the journal already holds
}

func (r *rig) stall(topic sequencer.Topic) { r.stalls.Store(topic, make(chan struct{})) }

func (r *rig) resume(topic sequencer.Topic) {
	resumed, _ := r.stalls.LoadAndDelete(topic)
	close(resumed.(chan struct{}))
}

func (r *rig) Append(ctx context.Context, stream sequencer.Stream, data []byte) (sequencer.Offset, error) {
	if resumed, stalled := r.stalls.Load(stream.Topic); stalled {
		select {
		case <-resumed.(chan struct{}):
		case <-ctx.Done():
			return 0, ctx.Err()
		}
	}
	return r.Log.Append(ctx, stream, data)
}

func (r *rig) Read(ctx context.Context, stream sequencer.Stream, from sequencer.Offset, limit int) ([]sequencer.Record, error) {
	if stream.Topic == sequencer.Journal && r.unreadable.Load() {
		return nil, errors.New("bad sector")
	}
	return r.Log.Read(ctx, stream, from, limit)
}

func (*rig) Claim(_ context.Context, _, _ string, floor book.Epoch) (book.Epoch, error) {
	return floor + 1, nil
}

func (r *rig) run(stop context.Context, cfg *config.Venue, logger *slog.Logger, ready func(string)) error {
	port, err := acceptor.New(cfg, logger)
	if err != nil {
		return err
	}
	defer port.Close()
	log, err := disklog.Open(filepath.Join(cfg.DataDir, "log"), sequencer.Streams(cfg.Shards))
	if err != nil {
		return err
	}
	alive, crash := context.WithCancel(context.WithoutCancel(stop))
	r.Log, r.crash = log, crash
	r.stalls.Clear()
	parts, ctx := errgroup.WithContext(alive)
	parts.Go(func() error {
		defer crash()
		keeper, err := r.start(ctx, parts, cfg, logger)
		if err != nil {
			return err
		}
		guard := admission.New(cfg, keeper, nil)
		r.guard, r.keeper = guard, keeper
		parts.Go(func() error { return guard.Run(ctx) })
		err = port.Serve(ctx, stop, keeper, guard, ready)
		defer time.AfterFunc(5*time.Second, crash).Stop() // a test that fails may leave a topic stalled
		return errors.Join(err, keeper.Flush(ctx))
	})
	if err = parts.Wait(); errors.Is(err, context.Canceled) {
		err = nil
	}
	return errors.Join(err, log.Close())
}

func (r *rig) start(ctx context.Context, parts *errgroup.Group, cfg *config.Venue, logger *slog.Logger) (*session.Keeper, error) {
	for shard := range cfg.Shards {
		engine, err := standby.Open(ctx, standby.Options{Node: "rig", Shard: shard, Log: r, Epochs: r, SnapshotEvery: cfg.SnapshotEvery, Logger: logger})
		if err != nil {
			return nil, err
		}
		parts.Go(func() error { return engine.Run(ctx) })
		if err := engine.TakeOver(ctx); err != nil {
			return nil, err
		}
	}
	keeper, err := session.Open(ctx, session.Options{Node: "rig", Shards: cfg.Shards, Log: r, Epochs: r, CheckpointEvery: cfg.SnapshotEvery, Logger: logger})
	if err != nil {
		return nil, err
	}
	parts.Go(func() error { return keeper.Run(ctx) })
	keeper.List(cfg.Instruments)
	keeper.Copy(cfg.Sessions)
	return keeper, errors.Join(keeper.OwnAll(ctx, nil), keeper.Flush(ctx))
}
