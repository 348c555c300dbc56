package crash

import (
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"fixvenue/internal/drill/trader"
	"fixvenue/internal/sandbox"
)

// The demo's own ports may be in use on a developer's machine, so this runs it as `init` writes it, on other ports.
func TestTheGreetingsHintsMakeATradeAndALink(t *testing.T) {
	r := newRig(t, sandbox.Options{})
	r.expectExit(r.run("init"), 0)
	file := filepath.Join(r.venue.Dir, "fixvenue.yaml")
	demo, err := os.ReadFile(file)
	r.must(err)
	moved := strings.NewReplacer("127.0.0.1:9878", r.venue.FIX, "127.0.0.1:9879", r.venue.Admin).Replace(string(demo))
	if !strings.Contains(moved, r.venue.FIX) || !strings.Contains(moved, r.venue.Admin) {
		t.Fatalf("the demo's ports are not where they were:\n%s", demo)
	}
	r.must(os.WriteFile(file, []byte(moved), 0o600))
	r.process = r.run("up")
	r.must(r.process.Ready(r.ctx))

	var reports string
	for _, hint := range regexp.MustCompile("/fixvenue ([^`\n]*)").FindAllStringSubmatch(r.process.Output(), -1) {
		client := r.run(strings.Fields(hint[1])...)
		r.expectExit(client, 0)
		reports += client.Output()
	}
	if !strings.Contains(reports, "LastQty=100") || !strings.Contains(reports, "LastPx=10.5") || !strings.Contains(reports, "/#token=") {
		t.Errorf("no trade, or no link, in:\n%s\nafter the greeting:\n%s", reports, r.process.Output())
	}
	r.must(r.process.Terminate(r.ctx))
}

func TestTheAdminPortServesNoDataWithoutAToken(t *testing.T) {
	r := newRig(t, sandbox.Options{})
	r.up()
	for path, want := range map[string]int{
		"/healthz": http.StatusOK, "/readyz": http.StatusOK,
		"/": http.StatusOK, "/api/v1/status": http.StatusUnauthorized, "/debug/pprof/": http.StatusNotFound, "/debug/vars": http.StatusNotFound,
	} {
		if status, body, err := r.process.Get(r.ctx, path); err != nil || status != want {
			t.Errorf("%s: got %d %q %v, want %d", path, status, body, err, want)
		}
	}
}

func TestASecondUpIsRefusedAndHarmsNothing(t *testing.T) {
	r := newTradingRig(t, sandbox.Options{})
	r.expectExit(r.start(), 1, r.venue.DataDir, "is in use by another fixvenue")
	histories, _ := r.audit()
	for _, h := range histories {
		if len(h.Connections) != 1 {
			t.Errorf("%s was disconnected: %+v", h.CompID, h.Connections)
		}
	}
}

func TestSIGTERMLogsMembersOut(t *testing.T) {
	r := newTradingRig(t, sandbox.Options{Secure: true})
	r.must(r.process.Terminate(r.ctx))
	r.up()
	histories, _ := r.audit()
	for _, h := range histories {
		if first := h.Connections[0]; !first.LoggedOut || first.Reason != "the venue is shutting down" {
			t.Errorf("%s's connection ended as %+v", h.CompID, first)
		}
	}
}

func TestAPauseLongerThanTheHeartbeatLosesNothing(t *testing.T) {
	r := newRig(t, sandbox.Options{Shards: 2})
	r.crowd = trader.Gather(r.ctx, r.venue.Traders(1, time.Second)...)
	r.up()
	r.trade()
	r.must(r.process.Signal(syscall.SIGSTOP))
	for _, member := range r.crowd {
		r.must(member.AwaitDisconnect(r.ctx))
	}
	r.must(r.process.Signal(syscall.SIGCONT))
	r.audit()
}
