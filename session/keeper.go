// Package session keeps what outlives a connection: the journal, sequence numbers, each member's place in the
// events, and who owns the session. Its promise: no byte reaches a member before the journal holds it, and every
// request that is taken is answered once, whichever gateway owns the session by then.
package session

import (
	"context"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"fixvenue/book"
	"fixvenue/config"
	"fixvenue/internal/wake"
	"fixvenue/sequencer"
	"fixvenue/spec/record"
)

// Keeper is one gateway's share of the sessions. It follows the whole journal and every shard's events, so it can
// take over any session without a search.
type Keeper struct {
	Options
	life           context.Context //nolint:containedctx // it ends with Run, for work that outlives its caller
	die            context.CancelFunc
	appender       *sequencer.Appender
	sequencers     []*sequencer.Sequencer
	feeds          []*feed
	asked          []config.Instrument            // under mu: those that List has submitted
	routes         atomic.Pointer[map[string]int] // symbol to shard
	work, due      wake.Signal                    // the journal has something to write; it is time to read what others have
	unsaved        atomic.Int64                   // the cost of replaying what came after the last checkpoint
	saves          chan *checkpoint
	savedSize      atomic.Int64
	meters         meters
	started        time.Time
	alive, flushed atomic.Int64 // the uptime when the journal last answered, and was last flushed
	wantsDisk      atomic.Bool  // since that flush, a command or a message has been committed

	mu      sync.Mutex
	changed sync.Cond // a batch has been committed, or a takeover has ended
	ledger  ledger
	owned   map[string]*Session
	dirty   []*Session   // those with something to journal, oldest first
	notes   record.Items // sections that are outside any session's sequence
	gathers uint64
	wanted  sequencer.Offset // the journal is to be read this far
	flying  bool             // a batch is being appended
}

// Options is what a keeper needs.
type Options struct {
	Node            string
	Shards          int
	Log             sequencer.Log // patient
	Epochs          Epochs
	CheckpointEvery int
	Logger          *slog.Logger
}

// Epochs gives out the right to serve a session.
type Epochs interface {
	// Claim records node as the owner of key, under a new epoch above floor.
	Claim(ctx context.Context, key, node string, floor book.Epoch) (book.Epoch, error)
}

var journalStream = sequencer.Stream{Topic: sequencer.Journal}

// Open loads the latest checkpoint, and reads the journal and the events from there to their ends.
func Open(ctx context.Context, opts Options) (*Keeper, error) {
	k := &Keeper{
		Options:  opts,
		appender: sequencer.NewAppender(opts.Log, journalStream),
		work:     wake.New(),
		due:      wake.New(),
		saves:    make(chan *checkpoint, 1),
		ledger:   ledger{Accounts: map[string]*account{}},
		owned:    map[string]*Session{},
	}
	k.changed.L, k.meters = &k.mu, newMeters(k)
	k.life, k.die = context.WithCancel(context.Background())
	for shard := range k.Shards {
		k.sequencers = append(k.sequencers, sequencer.New(k.Log, shard))
		k.feeds = append(k.feeds, newFeed(k, shard))
	}
	if _, err := k.shelf().Load(ctx, k.restore); err != nil {
		return nil, err
	}
	if err := k.catchUp(ctx); err != nil {
		return nil, err
	}
	for _, f := range k.feeds {
		if err := sequencer.CatchUp(ctx, k.Log, f.stream, f.Reader.Next, f.read); err != nil {
			return nil, err
		}
		f.heard = time.Time{} // history says nothing of whether the shard is alive
	}
	k.route()
	k.started = time.Now()
	return k, nil
}

// Run journals, sequences and follows until ctx ends or the log fails.
func (k *Keeper) Run(ctx context.Context) error {
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return k.journal(ctx) })
	group.Go(func() error { return k.save(ctx) })
	group.Go(func() error { return k.flushing(ctx) })
	for shard, f := range k.feeds {
		group.Go(func() error { return k.sequencers[shard].Run(ctx) })
		group.Go(func() error { return sequencer.Follow(ctx, k.Log, f.stream, f.Reader.Next, sequencer.Forever, f.read) })
	}
	err := group.Wait()
	k.die()
	k.mu.Lock()
	defer k.mu.Unlock()
	for _, s := range k.owned {
		s.lose(ErrStopped)
	}
	return err
}

// Flush waits until everything journalled so far is durable, and every request taken is sequenced.
func (k *Keeper) Flush(ctx context.Context) error {
	k.mu.Lock()
	err := wake.Until(ctx, &k.changed, func() bool { return !k.flying && len(k.dirty)+len(k.notes) == 0 })
	k.mu.Unlock()
	if err != nil {
		return err
	}
	for _, s := range k.sequencers {
		if err := s.Drain(ctx); err != nil {
			return err
		}
	}
	return k.Log.Flush(ctx)
}

// Now is the time for an entry or a command.
func Now() book.Time { return book.Time(time.Now().UnixNano()) }
