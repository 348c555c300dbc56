// Package fixtest runs a venue in a test's process and talks to it as members do, over TCP. Its members check all
// that they receive: the dialect's dictionary, gapless sequence numbers, and resends that match their originals.
package fixtest

import (
	"context"
	"fmt"
	"log/slog"
	"path/filepath"
	"testing"
	"time"

	"fixvenue/config"
	"fixvenue/internal/venue"
)

// Venue is a venue on loopback that can be stopped and started again on the same data.
type Venue struct {
	Config  *config.Venue
	Run     Runner // a whole venue, unless it is changed before Start
	Address string // of the FIX port, since the last Start
	Log     Log

	t     testing.TB
	stop  context.CancelFunc
	ended chan error // nil while it is not running
}

// Runner serves until stop ends, and calls ready with the address of the FIX port.
type Runner func(stop context.Context, cfg *config.Venue, logger *slog.Logger, ready func(address string)) error

// Patience is how long anything that should happen is waited for.
const Patience = 30 * time.Second

// New prepares a venue from a configuration file's text, less comp_id (it is VENUE), data_dir and the addresses.
// It stops when the test ends, and its log is shown if the test has failed.
func New(t testing.TB, yaml string) *Venue {
	t.Helper()
	cfg, err := config.Parse(filepath.Join(t.TempDir(), "fixvenue.yaml"), []byte("comp_id: VENUE\n"+yaml))
	if err != nil {
		t.Fatal(err)
	}
	cfg.FIX.Listen, cfg.Admin.Listen = "127.0.0.1:0", "127.0.0.1:0"
	v := &Venue{Config: cfg, Run: whole, t: t}
	t.Cleanup(func() {
		if v.Stop(); t.Failed() {
			t.Logf("the venue's log:\n%s", &v.Log)
		}
	})
	return v
}

// Start is New, then Venue.Start.
func Start(t testing.TB, yaml string) *Venue {
	t.Helper()
	v := New(t, yaml)
	v.Start()
	return v
}

func whole(stop context.Context, cfg *config.Venue, logger *slog.Logger, ready func(string)) error {
	return (&venue.Venue{Config: cfg, Logger: logger, Ready: func(address, _ string) { ready(address) }}).Run(stop)
}

// Start returns once the venue is ready.
func (v *Venue) Start() {
	v.t.Helper()
	ctx, stop := context.WithCancel(context.Background())
	ready, ended := make(chan string, 1), make(chan error, 1)
	v.stop, v.ended = stop, ended
	go func() {
		ended <- v.Run(ctx, v.Config, slog.New(slog.NewTextHandler(&v.Log, nil)), func(address string) { ready <- address })
	}()
	select {
	case v.Address = <-ready:
	case err := <-ended:
		v.ended = nil
		v.t.Fatalf("the venue did not start: %v", err)
	case <-time.After(Patience):
		v.t.Fatal("the venue did not become ready")
	}
}

// Interrupt tells the venue to stop, and does not wait.
func (v *Venue) Interrupt() { v.stop() }

// Stop stops the venue if it is running, and waits for it.
func (v *Venue) Stop() {
	v.t.Helper()
	if v.ended == nil {
		return
	}
	v.stop()
	var err error
	select {
	case err = <-v.ended:
	case <-time.After(Patience):
		err = fmt.Errorf("still running after %s", Patience)
	}
	if v.ended = nil; err != nil {
		v.t.Errorf("stopping the venue: %v", err)
	}
}

// Eventually polls until done reports true.
func Eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(Patience); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}
