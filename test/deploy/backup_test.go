package deploy

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"testing"
	"time"

	"fixvenue/config"
	"fixvenue/internal/drill/checker"
	"fixvenue/internal/drill/trader"
	"fixvenue/internal/fixtest"
	"fixvenue/internal/sandbox"
)

// upOn returns a venue for members to talk to, which is the real binary on v. It has been started.
func upOn(t *testing.T, v *sandbox.Venue) *fixtest.Venue {
	venue := fixtest.New(t, "instruments: [{symbol: STOCK0, tick: 0.01, lot: 1}]\nsessions: [{comp_id: BOB, version: FIX.4.4}]")
	venue.Run = func(stop context.Context, _ *config.Venue, _ *slog.Logger, ready func(string)) error {
		process, err := binary.Up(v)
		if err != nil {
			return err
		}
		if err := process.Ready(stop); err != nil {
			return errors.Join(err, process.Kill())
		}
		ready(v.FIX)
		<-stop.Done()
		return process.Terminate(context.WithoutCancel(stop))
	}
	venue.Start()
	return venue
}

func backUp(t *testing.T, v *sandbox.Venue) string {
	folder := filepath.Join(t.TempDir(), "backup")
	run(t, string(binary), "backup", "--config", v.ConfigFile, folder)
	return folder
}

func restore(t *testing.T, v *sandbox.Venue, folder string) {
	must(t, os.RemoveAll(v.DataDir))
	must(t, os.CopyFS(v.DataDir, os.DirFS(folder)))
}

func TestMembersCarryOnAfterAStoppedVenueIsRestored(t *testing.T) {
	v := newVenue(t, sandbox.Options{Shards: 2, SnapshotEvery: 500})
	venue, crowd := upOn(t, v), trader.Gather(t.Context(), v.Traders(1, time.Hour)...)
	must(t, crowd.Trade(t.Context(), 300))
	venue.Stop()
	must(t, os.Mkdir(filepath.Join(v.DataDir, "archive"), 0o700))
	must(t, os.WriteFile(filepath.Join(v.DataDir, "archive", "day"), nil, 0o600))
	restore(t, v, backUp(t, v))
	must(t, os.Remove(filepath.Join(v.DataDir, "archive", "day")))
	must(t, os.Remove(filepath.Join(v.DataDir, "archive")))

	venue.Start()
	must(t, crowd.Trade(t.Context(), 100))
	must(t, crowd.Settle(t.Context()))
	must(t, crowd.Reread(t.Context()))
	for _, breach := range checker.Check(crowd.Stop(t.Context())) {
		t.Error(breach)
	}
}

func TestARunningVenueIsRestoredToTheMomentOfItsBackup(t *testing.T) {
	v := newVenue(t, sandbox.Options{SnapshotEvery: 500})
	venue := upOn(t, v)
	alice := v.Traders(1, time.Hour)[0]
	alice.Instruments = alice.Instruments[1:]
	crowd := trader.Gather(t.Context(), alice)
	must(t, crowd.Trade(t.Context(), 500))
	bob := venue.Member("BOB")
	bob.LogOn("")
	bob.Send("35=D 11=before 54=1 38=10 44=5 59=1")
	before := bob.Expect("35=8 34=2 150=0")
	folder := backUp(t, v)
	bob.Send("35=D 11=after 54=1 38=10 44=5 59=1")
	bob.Expect("35=8 34=3 150=0")
	bob.LogOut()
	crowd.Stop(t.Context())
	venue.Stop()
	restore(t, v, folder)
	venue.Start()
	run(t, string(binary), "cancel-only", "--all", "--config", v.ConfigFile)

	// The venue's numbers have gone back, and it asks for what it has forgotten.
	bob.Inbox = venue.Member("BOB").Inbox
	bob.NextIn = 3
	bob.Send("35=A")
	bob.Expect("35=A 34=3")
	bob.Expect("35=2 7=3")
	next := bob.NextOut
	bob.NextOut = 3
	bob.Send("35=D 43=Y 122=20000101-00:00:00 11=after 54=1 38=10 44=5 59=1")
	bob.SkipTo("35=8 11=after 150=8") // but for cancel-only, it would be carried out a second time
	bob.NextOut = next
	bob.Disconnect()

	bob = venue.Member("BOB")
	bob.LogOn("141=Y")
	bob.Send("35=H 11=before 54=1")
	bob.Expect("35=8 39=0 37=" + before.Get(37))
	bob.Send("35=H 11=after 54=1")
	bob.Expect("35=8 39=8")
	bob.LogOut()
}

func TestABackupRefusesWhatItCannotDo(t *testing.T) {
	v := newVenue(t, sandbox.Options{})
	cluster := newVenue(t, sandbox.Options{YAML: "kafka: {brokers: [" + v.FIX + "]}\n"})
	for _, c := range []struct {
		venue        *sandbox.Venue
		folder, want string
	}{
		{v, v.Dir, "exists; name a new folder"},
		{v, "missing/new", "missing does not exist; make or mount it first"},
		{v, "new", "has no log; name the venue's file in --config"},
		{cluster, "new", "fixvenue audit archive"},
	} {
		process, err := binary.Start(c.venue, "backup", "--config", c.venue.ConfigFile, c.folder)
		must(t, err)
		must(t, process.Expect(t.Context(), 1, c.want))
	}
}
