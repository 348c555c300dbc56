// Package standby runs one replica of a shard's book. Every replica applies every command and checks the published
// events against its own; the active one also publishes. Its promise: whichever replicas crash, pause or take over,
// the events that readers accept are exactly those of one book fed the command log.
package standby

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"fixvenue/book"
	"fixvenue/internal/wake"
	"fixvenue/sequencer"
	"fixvenue/spec/record"
)

// Engine is one replica.
type Engine struct {
	Options
	publisher *sequencer.Appender
	ticker    *sequencer.Appender
	wanted    wake.Signal // the publisher may have work
	saves     chan *snapshot
	takeovers chan struct{} // held during one

	// The matching goroutine holds turn while it applies a record, and a view of the market holds it in between.
	turn     chan struct{}
	market   *book.Market
	tapes    tapes
	commands sequencer.CommandReader
	encoded  record.Items
	unsaved  int // the cost of replaying what came after the last snapshot

	mu        sync.Mutex
	changed   sync.Cond // any field below has changed
	applied   sequencer.Offset
	seq       book.SeqNum   // of the last command applied
	heard     time.Time     // when events were last read
	newest    record.Items  // those events
	opened    book.Time     // the market's clock in the snapshot that was loaded
	lastTick  time.Time     // the time in the last tick applied
	tickDelay time.Duration // from then until it was applied
	history   History
	orders    int
	diverged  bool
	probes    []probe
	backlog   backlog
	published sequencer.EventReader
	epoch     book.Epoch    // ours while we are active; otherwise zero
	sent      book.EventNum // the last event that we have published, while active
	saving    bool          // a snapshot is being written
}

// Options is what an engine needs.
type Options struct {
	Node          string
	Name          string // what operators call the node
	Shard         int
	Log           sequencer.Log // patient
	Epochs        Epochs
	SnapshotEvery int
	// Calendar, if set, says where the schedule stands at a time. Ticks carry it to the book.
	Calendar func(time.Time) book.Calendar
	// Paired says that the active engine is in this process. It cannot then die alone, and a short stall is only load.
	Paired bool
	// Pin, if set, is called on the thread that matches, which then does nothing else.
	Pin    func() error
	Logger *slog.Logger
}

// Epochs gives out the right to publish.
type Epochs interface {
	// Claim records node as the owner of key, under a new epoch above floor.
	Claim(ctx context.Context, key, node string, floor book.Epoch) (book.Epoch, error)
}

// Open returns a standby that has the shard's latest snapshot loaded.
func Open(ctx context.Context, opts Options) (*Engine, error) {
	opts.Logger = opts.Logger.With("engine", opts.Node, "shard", opts.Shard)
	e := &Engine{
		Options: opts, market: book.New(opts.Shard), tapes: tapes{}, wanted: wake.New(), saves: make(chan *snapshot, 1),
		takeovers: make(chan struct{}, 1), turn: make(chan struct{}, 1),
	}
	e.changed.L = &e.mu
	e.publisher = sequencer.NewAppender(e.Log, e.stream(sequencer.Events))
	e.ticker = sequencer.NewAppender(e.Log, e.stream(sequencer.Commands))
	if loaded, err := e.shelf().Load(ctx, e.restore); err != nil {
		return nil, err
	} else if loaded {
		e.Logger.Debug("starting from a snapshot", "seq", e.commands.Seq, "orders", e.market.Size())
	}
	e.applied, e.seq, e.orders = e.commands.Next, e.commands.Seq, e.market.Size()
	e.opened, e.lastTick = e.commands.Clock, time.Now()
	e.backlog.confirmed, e.backlog.last = e.market.Events(), e.market.Events()
	return e, nil
}

// Run follows the shard until ctx ends, the log fails, or the replica diverges.
func (e *Engine) Run(ctx context.Context) error {
	group, running := errgroup.WithContext(ctx)
	for _, job := range []func(context.Context) error{e.match, e.check, e.publish, e.tick, e.watch, e.save} {
		group.Go(func() error { return job(running) })
	}
	err := group.Wait()
	diverged := errors.Is(err, ErrDiverged)
	e.mu.Lock()
	e.epoch, e.diverged = 0, diverged
	e.mu.Unlock()
	if diverged {
		e.announce(ctx, news{Divergence: &Divergence{Time: time.Now().UTC(), Node: e.Name}})
	}
	return err
}

// Active reports whether this replica is the one that publishes.
func (e *Engine) Active() bool { return e.Status().Active }

// Settle waits until every command now in the log has been applied, and its events published.
func (e *Engine) Settle(ctx context.Context) error {
	end, err := e.Log.End(ctx, e.stream(sequencer.Commands))
	if err != nil {
		return err
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if err := wake.Until(ctx, &e.changed, func() bool { return e.applied >= end }); err != nil {
		return err
	}
	last := e.backlog.last
	return wake.Until(ctx, &e.changed, func() bool { return e.backlog.confirmed >= last })
}

// awaitPublished waits until the events up to last have been seen published.
func (e *Engine) awaitPublished(ctx context.Context, last book.EventNum) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	return wake.Until(ctx, &e.changed, func() bool { return e.backlog.confirmed >= last })
}

// submit appends a command of the engine's own.
func (e *Engine) submit(ctx context.Context, cmd *book.Command) error {
	_, err := e.ticker.Append(ctx, record.Batch{Items: record.AppendCommand(nil, cmd)})
	return err
}

func (e *Engine) stream(topic sequencer.Topic) sequencer.Stream {
	return sequencer.Stream{Topic: topic, Shard: e.Shard}
}
