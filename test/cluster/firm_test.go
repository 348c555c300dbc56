//go:build cluster

package cluster

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"fixvenue/book"
	"fixvenue/internal/admission"
	"fixvenue/internal/control"
	"fixvenue/internal/drill/checker"
	"fixvenue/internal/drill/trader"
	"fixvenue/internal/sandbox"
	"fixvenue/internal/services"
	"fixvenue/internal/testredis"
)

func testFirmBudget(t *testing.T, under *services.Services) {
	const limit, window = 300, 6 * time.Second
	redis := testredis.Start(t)
	r := newRig(t, sandbox.Options{Services: under, Firm: "ACME", YAML: fmt.Sprintf("redis: {address: %q}\n", redis.Address)}, sandbox.Pairs())
	gateways := r.Of(sandbox.Gateway)

	// The limit is set through one gateway, and must reach both.
	r.expect(0, fmt.Sprint("limits set firm/ACME/orders --rate ", limit), "in the journal")
	for set := 0; set < len(gateways); {
		var all []control.GatewayLimits
		r.must(json.Unmarshal([]byte(r.expect(0, "limits --json")), &all))
		set = len(slices.DeleteFunc(all, func(g control.GatewayLimits) bool {
			return !slices.ContainsFunc(g.Limits, func(s admission.State) bool { return s.Name == "firm/ACME/orders" && s.Changed })
		}))
	}
	awaitRedis := func(up int) {
		for _, g := range gateways {
			for page := ""; !strings.Contains(page, fmt.Sprint("\nfixvenue_redis_up ", up)); time.Sleep(100 * time.Millisecond) {
				var err error
				_, page, err = g.Get(r.ctx, "/metrics")
				r.must(err)
			}
		}
	}

	configs := r.Traders(1, patient)[:2]
	for i := range configs {
		configs[i].Gateways, configs[i].Rate, configs[i].Window = []string{gateways[i].FIX}, 2*limit, 500
	}
	crowd := trader.Gather(r.ctx, configs...)
	r.must(crowd.Trade(r.ctx, 2*limit))
	starts := map[string]time.Time{}
	for _, phase := range []struct {
		name  string
		cause func()
		up    int
	}{{"with Redis", func() {}, 1}, {"with Redis killed", redis.Kill, 0}, {"with Redis back", redis.Restart, 1}} {
		phase.cause()
		awaitRedis(phase.up)
		r.must(crowd.Trade(r.ctx, 4*limit)) // to use up the burst
		starts[phase.name] = time.Now()
		time.Sleep(window)
	}
	r.must(crowd.Settle(r.ctx))
	histories := crowd.Stop(r.ctx)
	r.report(checker.Check(histories))
	for name, start := range starts {
		if rate := float64(passed(histories, start, window)) / window.Seconds(); math.Abs(rate/limit-1) > 0.05 {
			t.Errorf("%s, the firm placed %.0f orders a second against a limit of %d", name, rate, limit)
		}
	}
	for _, g := range gateways {
		if log := g.Output(); !strings.Contains(log, "Redis is away") || !strings.Contains(log, "Redis is back") {
			t.Errorf("%s gave no alert", g.Name)
		}
	}
}

// passed counts the orders and replaces that were sent in a window and not throttled.
func passed(histories []*trader.History, start time.Time, window time.Duration) (n int) {
	for _, h := range histories {
		throttled := map[trader.ID]bool{}
		for _, report := range h.Reports {
			throttled[report.ClOrdID] = throttled[report.ClOrdID] || report.Reason == book.Throttled
		}
		for _, request := range h.Requests {
			at := h.Start.Add(request.Sent).Sub(start)
			isOrder := request.Kind == book.NewOrder || request.Kind == book.Replace
			if isOrder && at >= 0 && at < window && (request.PossResend || !throttled[request.ClOrdID]) {
				n++
			}
		}
	}
	return n
}
