// Package storetest makes histories of any size for tests and benchmarks: real FIX text, run through the real book,
// and logged as a gateway and an engine would log it. The same plan always gives the same messages.
package storetest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"time"

	"fixvenue/book"
	"fixvenue/config"
	"fixvenue/sequencer"
	"fixvenue/sequencer/disklog"
	"fixvenue/spec/record"
)

// Plan describes a history. Its sessions are FIRM1, FIRM2…, and its instruments SYM0 to SYM7.
type Plan struct {
	Messages      int           // at least so many, in and out
	Sessions      int           // 8 by default
	Shards        int           // 1 by default
	Burst         int           // the most requests in a record; 16 by default
	SnapshotEvery int           // commands; 500,000 by default
	Start         time.Time     // 2026-03-02 14:30 UTC by default
	Span          time.Duration // about; 6½ hours by default
}

// History is what was made.
type History struct {
	Config     *config.Venue // enough of one for store.Source
	Messages   int
	Text       int64 // bytes of FIX
	Start, End time.Time
	Sample     Sample
}

// Sample is an order from the middle of a history.
type Sample struct {
	Session, ClOrdID string
	OrderID          book.OrderID
	Time             time.Time
}

// Write makes an embedded log in a data directory.
func Write(dataDir string, plan Plan) (*History, error) {
	log, err := disklog.Open(filepath.Join(dataDir, "log"), sequencer.Streams(max(plan.Shards, 1)))
	if err != nil {
		return nil, err
	}
	h, err := Append(context.Background(), log, plan)
	h.Config.DataDir = dataDir
	return h, errors.Join(err, log.Close())
}

const (
	symbols            = 8
	messagesPerRequest = 2.7
)

type venue struct {
	History
	plan    Plan
	random  *rand.Rand
	now     book.Time
	journal *sequencer.Appender
	chain   record.Chain
	members []*member
	shards  []*shard
}

// Append makes a history in an empty log.
func Append(ctx context.Context, log sequencer.Log, plan Plan) (*History, error) {
	plan.Sessions, plan.Shards, plan.Burst = cmp.Or(plan.Sessions, 8), cmp.Or(plan.Shards, 1), cmp.Or(plan.Burst, 16)
	plan.SnapshotEvery, plan.Span = cmp.Or(plan.SnapshotEvery, 500_000), cmp.Or(plan.Span, 390*time.Minute)
	plan.Start = cmp.Or(plan.Start, time.Date(2026, 3, 2, 14, 30, 0, 0, time.UTC))
	v := &venue{plan: plan, random: rand.New(rand.NewPCG(1, 2)), now: book.Time(plan.Start.UnixNano())}
	v.History = History{Config: &config.Venue{CompID: "VENUE", Shards: plan.Shards}, Start: plan.Start}
	v.journal = sequencer.NewAppender(log, sequencer.Stream{Topic: sequencer.Journal})
	for i := range plan.Shards {
		v.shards = append(v.shards, newShard(log, i))
	}
	for i := range symbols {
		listing := book.Command{Kind: book.List, Time: v.now, Symbol: fmt.Appendf(nil, "SYM%d", i), TickSize: 1e6, LotSize: 1e8}
		v.shards[i%plan.Shards].submit(&listing)
	}
	for i := range plan.Sessions {
		v.members = append(v.members, v.logOn(i))
	}
	err := v.step(ctx)
	for err == nil && v.Messages < plan.Messages {
		v.trade()
		err = v.step(ctx)
	}
	v.End = time.Unix(0, int64(v.now))
	return new(v.History), err // a copy, so that the books can be freed
}

func (v *venue) trade() {
	gap := int64(float64(v.plan.Span) * messagesPerRequest / float64(v.plan.Messages))
	for range 1 + v.random.IntN(v.plan.Burst) {
		v.now += book.Time(1 + v.random.Int64N(2*gap+1))
		v.request(v.members[v.random.IntN(len(v.members))])
	}
}

// step journals the requests, matches them, and journals the reports.
func (v *venue) step(ctx context.Context) error {
	err := v.commit(ctx)
	for _, s := range v.shards {
		if err == nil {
			err = s.match(ctx, v)
		}
	}
	return cmp.Or(err, v.commit(ctx))
}

func (v *venue) commit(ctx context.Context) error {
	var (
		items  record.Items
		sealed []*member
	)
	for _, m := range v.members {
		if len(m.section.Entries) > 0 {
			items, sealed = record.AppendSection(items, &m.section), append(sealed, m)
		}
	}
	if len(items) == 0 {
		return nil
	}
	rec, err := v.journal.Append(ctx, record.Batch{Chain: v.chain, Items: items})
	v.chain.Add(rec.Data)
	for _, m := range sealed {
		m.committed(rec.Offset)
	}
	return err
}
