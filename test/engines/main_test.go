//go:build cluster

// Package engines trades on the real binary from the FIX engines that members run, in every dialect. Each engine
// validates what it gets against the standard dictionaries, and must reject nothing.
package engines

import (
	"context"
	"testing"
	"time"

	"fixvenue/internal/sandbox"
)

const symbol = "STOCK0"

func TestEngines(t *testing.T) {
	binary, err := sandbox.Build(t.Context(), t.TempDir())
	must(t, err)
	for name, build := range map[string]func(*testing.T) engine{"QuickFIXJ": buildQuickFIXJ, "QuickFIXCpp": buildQuickFIXCpp} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFloor(t, binary, build(t))
			for i, c := range f.clients {
				f.trade(c, f.clients[(i+1)%len(f.clients)])
				refusals(c)
				f.throttle(c)
			}
			f.fillWhileAway()
			f.resendEverything()
			f.crash()
			f.idle()
			f.shutDown()
			f.validationIsOn()
		})
	}
}

// floor is a running venue with a client logged on in each dialect.
type floor struct {
	*testing.T
	ctx     context.Context //nolint:containedctx // the test's own, with a limit that turns a hang into a message
	binary  sandbox.Binary
	venue   *sandbox.Venue
	process *sandbox.Process
	clients []*client
}

func newFloor(t *testing.T, binary sandbox.Binary, e engine) *floor {
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	t.Cleanup(cancel)
	venue, err := sandbox.New(t.TempDir(), sandbox.Options{Password: "open-sesame"})
	must(t, err)
	t.Cleanup(func() { _ = venue.Close() })
	f := &floor{T: t, ctx: ctx, binary: binary, venue: venue}
	f.up()
	cfg, err := venue.Config()
	must(t, err)
	for _, s := range cfg.Sessions {
		if !s.CancelOnDisconnect {
			f.clients = append(f.clients, e.start(t, venue, s.CompID, s.Version))
		}
	}
	f.logOn()
	return f
}

func (f *floor) up() {
	p, err := f.binary.Up(f.venue)
	must(f.T, err)
	f.Cleanup(func() {
		if _ = p.Kill(); f.Failed() {
			f.Logf("the venue wrote:\n%s", p.Output())
		}
	})
	f.process = p
	must(f.T, p.Ready(f.ctx))
}

// operate runs an operator's command to its end.
func (f *floor) operate(args ...string) {
	f.Helper()
	p, err := f.binary.Start(f.venue, append(args, "--config", f.venue.ConfigFile)...)
	must(f.T, err)
	defer func() { _ = p.Kill() }()
	must(f.T, p.Expect(f.ctx, 0))
}

func (f *floor) logOn() {
	f.Helper()
	for _, c := range f.clients {
		c.connect("")
	}
	for _, c := range f.clients {
		c.await("on", "")
	}
}

func (f *floor) logOut() {
	f.Helper()
	for _, c := range f.clients {
		c.logOut()
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
