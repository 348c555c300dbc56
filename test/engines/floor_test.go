//go:build cluster

package engines

import (
	"context"
	"testing"
	"time"

	"fixvenue/config"
	"fixvenue/internal/sandbox"
)

// floor is a running venue with a client logged on in each dialect.
type floor struct {
	*testing.T
	ctx     context.Context //nolint:containedctx // the test's own, with a limit that turns a hang into a message
	binary  sandbox.Binary
	venue   *sandbox.Venue
	process *sandbox.Process
	clients []*client
}

func newFloor(t *testing.T, binary sandbox.Binary, secure bool) *floor {
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	t.Cleanup(cancel)
	venue, err := sandbox.New(t.TempDir(), sandbox.Options{Password: "open-sesame", Secure: secure, Shards: 2, YAML: dropCopies})
	must(t, err)
	t.Cleanup(func() { _ = venue.Close() })
	f := &floor{T: t, ctx: ctx, binary: binary, venue: venue}
	f.up()
	return f
}

func (f *floor) sessions(role config.Role) (sessions []config.Session) {
	cfg, err := f.venue.Config()
	must(f.T, err)
	for _, s := range cfg.Sessions {
		if s.Role == role && !s.CancelOnDisconnect {
			sessions = append(sessions, s)
		}
	}
	return sessions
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
