//go:build cluster

package cluster

import (
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"fixvenue/internal/control"
	"fixvenue/internal/drill/trader"
	"fixvenue/internal/sandbox"
	"fixvenue/internal/services"
	"fixvenue/sequencer"
)

func testStatusAndRefusal(t *testing.T, under *services.Services) {
	r := newRig(t, sandbox.Options{Services: under}, sandbox.Pairs())
	active, standby := r.whole()
	before := r.await(func(s *control.Status) bool { return len(s.Problems) == 0 })
	if e, g := before.Engines, before.Gateways; e[0].Hash == "" || e[0].Hash != e[1].Hash || e[0].Seq != e[1].Seq || len(g) != 2 || g[1].Address != r.Node("gw2").FIX {
		t.Errorf("got %+v", before)
	}

	// It is named as silent while its lease lasts, and as absent after that.
	r.must(standby.Signal(syscall.SIGSTOP))
	refusal := r.expect(1, "rotate --to "+standby.Name, "shard 0 was not rotated")
	if !regexp.MustCompile(standby.Name + " does not answer|no engine named").MatchString(refusal) {
		t.Errorf("got %s", refusal)
	}
	r.expect(0, "status", "Problem: shard 0: no standby is ready")
	if now, _ := control.ActiveOf(r.await(func(*control.Status) bool { return true }).Engines); now.Node != active.Name {
		t.Errorf("%s is no longer active", active.Name)
	}

	r.must(standby.Signal(syscall.SIGCONT))
	_, standby = r.whole()
	r.expect(0, "rotate --to "+standby.Name, "both have state hash", standby.Name+" is active at epoch")
}

func testSnapshots(t *testing.T, under *services.Services) {
	nodes := sandbox.Pairs()
	for _, n := range nodes {
		n.Flags = []string{"--log-level", "debug"}
	}
	r := newRig(t, sandbox.Options{SnapshotEvery: 500, Services: under}, nodes)
	crowd := trader.Gather(r.ctx, r.Traders(1, patient)...)
	r.must(crowd.Trade(r.ctx, 1000))
	r.audit(crowd)
	restartStandby := func() (output string) {
		_, standby := r.whole()
		r.must(standby.Kill())
		r.must(r.Revive(r.ctx))
		r.whole()
		if !strings.Contains(standby.Output(), "starting from a snapshot") {
			t.Fatalf("%s replayed the whole log", standby.Name)
		}
		return standby.Output()
	}
	if strings.Contains(restartStandby(), "damaged") {
		t.Error("a snapshot is damaged already")
	}

	// The newest becomes the first half of a good one, while no engine runs that could save another.
	shelf := sequencer.Shelf{Log: r.log(), Stream: sequencer.Stream{Topic: sequencer.Snapshots}, Logger: slog.Default()}
	var good []byte
	_, err := shelf.Load(r.ctx, func(saved io.Reader) (err error) {
		good, err = io.ReadAll(saved)
		return err
	})
	r.must(err)
	for _, n := range r.Of(sandbox.Engine) {
		r.must(n.Kill())
	}
	r.must(shelf.Save(r.ctx, func(w io.Writer) error {
		_, err := w.Write(good[:len(good)/2])
		return err
	}))
	first := r.Node("a")
	r.must(r.Start(r.ctx, first))
	if output := first.Output(); !strings.Contains(output, "passing over a damaged") || !strings.Contains(output, "starting from a snapshot") {
		t.Error("it did not fall back to an older snapshot")
	}
	r.must(r.Revive(r.ctx))
	r.whole()
}

func testPinning(t *testing.T, under *services.Services) {
	r := newRig(t, sandbox.Options{Services: under}, []*sandbox.Node{{Name: "a", Kind: sandbox.Engine}})
	r.expect(1, "engine --admin 127.0.0.1:0 --pin-cpu 0,1", "give one CPU for each")
	r.expect(1, "engine --admin 127.0.0.1:0 --pin-cpu 1000", "--pin-cpu")
	if runtime.GOOS != "linux" {
		return
	}
	allowed := regexp.MustCompile(`Cpus_allowed_list:\s*((\d+).*)`)
	ours, err := os.ReadFile("/proc/self/status")
	r.must(err)
	cpu, engine := string(allowed.FindSubmatch(ours)[2]), r.Node("a")
	r.must(engine.Terminate(r.ctx))
	engine.Flags = []string{"--pin-cpu", cpu}
	r.must(r.Revive(r.ctx))
	threads, err := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/status", engine.PID()))
	r.must(err)
	pinned := 0
	for _, thread := range threads {
		if status, err := os.ReadFile(thread); err == nil && string(allowed.FindSubmatch(status)[1]) == cpu {
			pinned++
		}
	}
	if pinned != 1 && runtime.NumCPU() > 1 {
		t.Errorf("%d of %d threads are pinned to CPU %s, want one", pinned, len(threads), cpu)
	}
}
