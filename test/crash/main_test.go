// Package crash runs the real `fixvenue up` process under traders, breaks it in every way that one machine can, and
// checks the promises from what the traders saw.
package crash

import (
	"context"
	"fmt"
	"testing"
	"time"

	"fixvenue/internal/drill/checker"
	"fixvenue/internal/drill/trader"
	"fixvenue/internal/sandbox"
	"fixvenue/sequencer"
	"fixvenue/sequencer/disklog"

	// Go's test cache cannot see what a built binary depends on.
	_ "fixvenue/internal/venue"
)

var binary sandbox.Binary

func TestMain(m *testing.M) { sandbox.Main(m, &binary) }

// rig is a venue, its current process and its traders.
type rig struct {
	*testing.T
	ctx     context.Context //nolint:containedctx // the test's own, with a limit that turns a hang into a message
	venue   *sandbox.Venue
	process *sandbox.Process
	crowd   trader.Crowd
}

// patient is a HeartBtInt that no test lasts, so that a busy machine causes no message and no disconnect.
const patient = time.Hour

func newRig(t *testing.T, options sandbox.Options) *rig {
	t.Helper()
	t.Parallel()
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	t.Cleanup(cancel)
	r := &rig{T: t, ctx: ctx}
	var err error
	r.venue, err = sandbox.New(t.TempDir(), options)
	r.must(err)
	t.Cleanup(func() { r.must(r.venue.Close()) })
	return r
}

// newTradingRig returns a venue under load, which has answered some requests.
func newTradingRig(t *testing.T, options sandbox.Options) *rig {
	t.Helper()
	r := newRig(t, options)
	r.crowd = trader.Gather(r.ctx, r.venue.Traders(1, patient)...)
	r.up()
	r.trade()
	return r
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil && r.process != nil {
		err = fmt.Errorf("%w\nthe venue's last process wrote:\n%s", err, r.process.Output())
	}
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) run(args ...string) *sandbox.Process {
	r.Helper()
	process, err := binary.Start(r.venue, args...)
	r.must(err)
	r.Cleanup(func() { _ = process.Kill() })
	return process
}

func (r *rig) start() *sandbox.Process {
	r.Helper()
	return r.run("up", "--config", r.venue.ConfigFile)
}

func (r *rig) up() {
	r.Helper()
	r.process = r.start()
	r.must(r.process.Ready(r.ctx))
}

func (r *rig) trade() {
	r.Helper()
	r.await(func(ctx context.Context) error { return r.crowd.Trade(ctx, 100) })
}

// await runs a step of the traders. A broken promise often leaves them stuck, so it then says what they had seen.
func (r *rig) await(step func(context.Context) error) {
	r.Helper()
	ctx, cancel := context.WithTimeout(r.ctx, time.Minute)
	defer cancel()
	if err := step(ctx); err != nil {
		for _, breach := range checker.Check(r.crowd.Stop(ctx)) {
			r.Log(breach)
		}
		r.must(err)
	}
}

// expectExit waits for a process to end, with a status and with some things said.
func (r *rig) expectExit(process *sandbox.Process, want int, phrases ...string) {
	r.Helper()
	r.must(process.Expect(r.ctx, want, phrases...))
}

// audit trades once more, ends the run and checks promises 1 to 3. The log stays open until the test ends.
func (r *rig) audit() ([]*trader.History, sequencer.Log) {
	r.Helper()
	r.trade()
	r.await(r.crowd.Settle)
	r.await(r.crowd.Reread)
	histories := r.crowd.Stop(r.ctx)
	r.must(r.process.Terminate(r.ctx))

	log, err := disklog.Open(r.venue.LogDir(), sequencer.Streams(r.venue.Shards))
	r.must(err)
	r.Cleanup(func() { r.must(log.Close()) })
	differences, err := checker.Replay(r.ctx, log, r.venue.Shards, histories)
	for _, breach := range append(checker.Check(histories), differences...) {
		r.Error(breach)
	}
	r.must(err)
	return histories, log
}
