//go:build cluster

package cluster

import (
	"errors"
	"os"
	"regexp"
	"strings"
	"testing"

	"fixvenue/internal/child"
	"fixvenue/internal/drill/trader"
	"fixvenue/internal/sandbox"
	"fixvenue/internal/services"
)

// command is fixvenue as a user runs it, from a folder outside the repository.
func command(t *testing.T, args ...string) child.Command {
	t.Helper()
	return child.Command{Name: "fixvenue " + args[0], Args: append([]string{string(binary)}, args...), Dir: t.TempDir()}
}

func TestEveryDrillWithTLSAndPasswords(t *testing.T) {
	drill, err := command(t, "drill", "--secure", "--rate", "400", "--hold", "500ms", "--orders", "60000").Start()
	if err != nil {
		t.Fatal(err)
	}
	if err := drill.Expect(t.Context(), 0, "cold-start: "); err != nil {
		t.Error("the drill failed")
	}
	t.Log(drill.Output())
}

func TestTheTrialClustersHintsWork(t *testing.T) {
	trial, scratch := command(t, "cluster"), t.TempDir()
	trial.Env = []string{"TMPDIR=" + scratch}
	p, err := trial.Start()
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = p.Kill() }()
	if err := p.Await(t.Context(), p.Says("Ctrl-C stops it")); err != nil {
		t.Fatal(err)
	}
	hints := regexp.MustCompile("/fixvenue (.*)").FindAllStringSubmatch(p.Output(), -1)
	if len(hints) == 0 {
		t.Fatalf("no hints in:\n%s", p.Output())
	}
	for _, hint := range hints {
		if err := command(t, strings.Fields(hint[1])...).Run(t.Context()); err != nil {
			t.Error(err)
		}
	}
	if err := p.Terminate(t.Context()); err != nil {
		t.Fatal(err)
	}
	if left, err := os.ReadDir(scratch); err != nil || len(left) > 0 {
		t.Errorf("it left %v (%v)", left, err)
	}
}

// The log has a past, the drill's sessions have orders left from it, and others trade its symbol meanwhile.
func testLiveDrills(t *testing.T, under *services.Services) {
	r := newRig(t, sandbox.Options{Shards: 2, Secure: true, Services: under}, sandbox.Pairs())
	configs := r.Traders(1, patient)
	for i := range configs {
		configs[i].Rate = 100
	}
	crowd := trader.Gather(r.ctx, configs...)
	r.must(crowd.Trade(r.ctx, 100))
	crowd[:2].Stop(r.ctx)

	live := "drill --live --session ALICE,BOB --symbol COIN1 --rate 200 --hold 300ms --connect " + r.Node("gw1").FIX + "," + r.Node("gw2").FIX
	r.expect(0, live, "rotating shard 1", "passed")

	watching := r.launch(strings.Fields(live + " watch --for 2s")...)
	r.must(watching.Await(r.ctx, watching.Says("cause the fault now")))
	r.must(errors.Join(r.Node("gw2").Kill(), r.Node("a").Kill()))
	r.must(r.Revive(r.ctx))
	r.must(watching.Expect(r.ctx, 0, "passed"))
	r.must(crowd[2:].Settle(r.ctx))
}
