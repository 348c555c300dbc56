package crash

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"fixvenue/internal/control"
	"fixvenue/internal/drill/checker"
	"fixvenue/internal/drill/report"
	"fixvenue/internal/sandbox"
)

// bare is a machine with nothing installed.
func bare(t *testing.T) sandbox.Options {
	t.Helper()
	return sandbox.Options{Env: []string{"PATH=" + t.TempDir()}}
}

func TestTheEmbeddedDrillsNeedNothingInstalled(t *testing.T) {
	r := newRig(t, bare(t))
	r.expectExit(r.run("drill", "--embedded", "--hold", "100ms", "--report", "evidence"), 0, "evidence.html")
	text, err := os.ReadFile(filepath.Join(r.venue.Dir, "evidence.json"))
	r.must(err)
	var evidence report.Report
	r.must(json.Unmarshal(text, &evidence))
	if !evidence.Passed || len(evidence.Results) != 3 {
		t.Fatalf("got %s", text)
	}
	for _, result := range evidence.Results {
		if result.Fills == 0 || (result.Disconnects == 0) != (result.Name == "rotation") {
			t.Errorf("%s had %d fills and %d disconnects", result.Name, result.Fills, result.Disconnects)
		}
	}
}

func TestADrillSaysWhatItNeeds(t *testing.T) {
	r := newRig(t, bare(t))
	r.expectExit(r.run("drill"), 1, "java is not on PATH", "Maven", "drill --embedded")
	r.expectExit(r.run("cluster"), 1, "java is not on PATH", "fixvenue up")
	r.expectExit(r.run("drill", "--list"), 0, "engine-pause", "250 ms")
	r.expectExit(r.run("drill", "--config", r.venue.ConfigFile), 1, "are for --live")

	live := func(args ...string) *sandbox.Process {
		return r.run(append([]string{"drill", "--live", "--config", r.venue.ConfigFile}, args...)...)
	}
	r.expectExit(live("engine-kill"), 1, `no scenario "engine-kill"`, "rotation, watch")
	r.expectExit(live("--session", "BOB"), 1, "--live needs")
	r.expectExit(live("--session", "BOB", "--symbol", "AAPL"), 1, "--symbol AAPL is not in")
	r.expectExit(live("--session", "EVE", "--symbol", "COIN0"), 1, `no session "EVE"`)
	r.expectExit(live("--session", "BOB", "--symbol", "COIN0"), 1, "no venue is running")
}

func TestRotateAndStatusOnUp(t *testing.T) {
	r := newTradingRig(t, sandbox.Options{Shards: 2})
	r.expectExit(r.run("rotate", "--config", r.venue.ConfigFile, "--shard", "1", "--to", "z"), 1, `no engine named "z"`)
	r.await(r.crowd.Settle) // a standby that shares a busy machine may rightly be refused for lagging
	r.expectExit(r.run("rotate", "--config", r.venue.ConfigFile), 0, "shard 0: asking", "shard 1: both have state hash", "is a standby")
	r.expectExit(r.run("status", "--config", r.venue.ConfigFile), 0, "STATE HASH", "active", "standby", "ALICE, BOB")

	asked := r.run("status", "--config", r.venue.ConfigFile, "--json")
	r.expectExit(asked, 0)
	var status control.Status
	r.must(json.Unmarshal([]byte(asked.Output()), &status))
	if e := status.Engines; len(e) != 4 || e[0].Hash == "" || e[0].Hash != e[1].Hash || e[0].Epoch < 2 || e[2].Epoch < 2 {
		t.Errorf("got %+v", status)
	}
	histories, _ := r.audit()
	for _, breach := range checker.CheckUnnoticed(histories) {
		t.Error(breach)
	}
}
