//go:build cluster

package cluster

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"fixvenue/config"
	"fixvenue/internal/admin"
	"fixvenue/internal/fixtest"
	"fixvenue/internal/sandbox"
	"fixvenue/internal/services"
)

func TestAChangeReachesEveryGateway(t *testing.T) {
	const token, secret = "FIXVENUE_DESK_TOKEN", "sixteen-bytes-or-more"
	r := newRig(t, sandbox.Options{Services: start(t, services.Options{Members: 1}), Env: []string{token + "=" + secret}}, sandbox.Pairs())
	gateways := r.Of(sandbox.Gateway)
	first, second := " --url http://"+gateways[0].Admin, " --url http://"+gateways[1].Admin
	restartWith := func(old, changed string, nodes ...*sandbox.Node) {
		text, err := os.ReadFile(r.ConfigFile)
		r.must(err)
		r.must(os.WriteFile(r.ConfigFile, []byte(strings.Replace(string(text), old, changed, 1)), 0o600))
		for _, n := range nodes {
			r.must(n.Kill())
		}
		r.must(r.Revive(r.ctx))
	}

	// With no token anywhere, commands go through etcd.
	hash, err := config.HashPassword([]byte("open-sesame"))
	r.must(err)
	r.expect(0, "instruments add NVDA --tick 1 --lot 1")
	r.expect(0, "sessions add ERIN --version FIX.4.4 --password-hash "+hash, "ERIN is added, and can log on.\n")
	members := fixtest.New(t, "instruments: [{symbol: NVDA, tick: 1, lot: 1}]\nsessions: [{comp_id: BOB, version: FIX.4.4}, {comp_id: ALICE, version: FIX.4.2}]")
	members.Config.CompID = r.CompID
	erin, bob := members.Member("ERIN"), members.Member("BOB")
	for _, g := range gateways {
		members.Address = g.FIX
		erin.LogOn("554=open-sesame")
		erin.Send("35=D 54=1 38=1 59=1 44=10 11=" + g.Name)
		erin.Expect("150=0")
		erin.LogOut()
	}

	restartWith("admin: {", "admin: {tokens: [{name: desk, role: operator, token_env: "+token+"}], ", gateways...)
	r.whole()
	erin.LogOn("554=open-sesame")
	fixtest.Eventually(t, "the first gateway to see the second's member", func() bool {
		return strings.Contains(r.expect(0, "sessions --json"+first), `"gateway": "`+gateways[1].Name)
	})
	r.expect(0, "halt NVDA"+first)
	erin.Send("35=D 11=a 54=1 38=1 44=10")
	erin.Expect("150=8 58~MARKET_HALTED")
	r.expect(0, "resume NVDA"+second)
	r.expect(0, "rotate"+second, "is active at epoch")
	r.expect(1, "sessions numbers ERIN --in 1"+first, "is logged on")

	// Changes to different terms, made at once through different gateways, all hold.
	for round := 1; round <= 5; round++ {
		var changing []*sandbox.Process
		for _, change := range []string{"--max-quantity %d00" + first, "--max-value %d000" + second, "--collar %d0%%" + first, "--halt-move %d1%%" + second} {
			changing = append(changing, r.launch(strings.Fields("instruments change NVDA "+fmt.Sprintf(change, round))...))
		}
		for _, p := range changing {
			r.must(p.Expect(r.ctx, 0, "is changed"))
		}
		want := fmt.Sprintf("%[1]d0%% - %[1]d00 %[1]d000 %[1]d1%%", round)
		fixtest.Eventually(t, "the terms to be "+want, func() bool {
			return strings.Contains(strings.Join(strings.Fields(r.expect(0, "instruments"+first)), " "), want)
		})
	}

	// Only engines know of a failover.
	active, _ := r.whole()
	r.must(active.Kill())
	fixtest.Eventually(t, "the failover's alert", func() bool {
		client, err := admin.OverHTTP("http://"+gateways[0].Admin, secret, nil)
		r.must(err)
		alerts, _ := client.Call(r.ctx, http.MethodGet, "/alerts", nil)
		return strings.Contains(string(alerts), "took over from a silent engine")
	})
	r.must(r.Revive(r.ctx))
	r.whole()

	disabling := r.launch(strings.Fields("sessions disable ERIN" + first)...)
	erin.Expect(`35=5 58~"disabled this session"`)
	erin.Send("35=5")
	erin.ExpectClose()
	r.must(disabling.Expect(r.ctx, 0, "cancels them.\n"))
	refused := members.Member("ERIN")
	refused.Send("35=A 554=open-sesame")
	refused.Expect(`35=5 58~"disabled this session"`)

	// A session that leaves the file keeps its orders until no gateway has it. One that joins a killed firm does too.
	for price, m := range map[string]*fixtest.Member{"11": bob, "12": members.Member("ALICE")} {
		m.LogOn("")
		m.Send("35=D 11=a 54=1 38=1 59=1 44=" + price)
		m.Expect("150=0")
		m.LogOut()
	}
	r.expect(0, "kill --firm CAROL"+first)
	restartWith("firm: ALICE", "firm: CAROL")
	bids := func() int { return strings.Count(r.expect(0, "instruments book NVDA"+first), "bid") }
	restartWith("comp_id: BOB", "comp_id: ROB", gateways[0])
	time.Sleep(22 * time.Second) // longer than gateways take to agree
	if n := bids(); n != 3 {
		t.Fatalf("%d levels are left while a gateway still has the old file", n)
	}
	restartWith("", "", gateways[1])
	fixtest.Eventually(t, "BOB's and ALICE's orders to be canceled", func() bool {
		time.Sleep(time.Second)
		return bids() < 2
	})
	if book := strings.Join(strings.Fields(r.expect(0, "instruments book NVDA"+second)), " "); !strings.Contains(book, "bid 10 2 2") {
		t.Errorf("ERIN's orders have gone: %s", book)
	}

	r.expect(0, "sessions change ERIN --firm NEW"+first)
	r.expect(0, "kill --firm NEW"+second, "Orders canceled: 2")
}
