package bench

import (
	"bytes"
	"encoding/xml"
	"errors"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"fixvenue/internal/drill/report"
	"fixvenue/internal/sandbox"
	"fixvenue/spec/fix"
)

var binary sandbox.Binary

func TestMain(m *testing.M) { sandbox.Main(m, &binary) }

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func TestOnARealVenue(t *testing.T) {
	market := Market{
		Options: sandbox.Options{Shards: 2, Secure: true}, Sessions: 3, Symbols: 2, Dialect: fix.FIX50SP2,
		Others: []string{"{comp_id: SLOW, version: FIX.5.0SP2, throttle: {orders: {rate: 1}}}"},
	}
	v := must(market.Start(t.Context(), binary, t.TempDir()))(t)
	defer func() { _ = v.Close() }()

	t.Run("a test offers shares of the peak, and leaves no order open", func(t *testing.T) {
		told := 0
		c := must(Test{Members: v.Members, Window: 64, Each: 50 * time.Millisecond, Goal: 10, Progress: func(report.Point) { told++ }}.Run(t.Context()))(t)
		if told != 7 || len(c.Loads) != 6 || c.Loads[2].Offered != c.Peak.Answered/2 || c.Plan.Spare < 30 || c.Plan.Spare > 50 {
			t.Errorf("told of %d loads: %+v, %+v, %+v", told, c.Peak, c.Loads, c.Plan)
		}
		for _, conn := range must(DialAll(t.Context(), v.Members))(t) {
			conn.Queue("q", "11=all\x01530=7\x0160=", conn.Now, "\x01")
			if open := must(conn.Await("r"))(t); open != 0 {
				t.Errorf("%s had %d open orders", conn.CompID, open)
			}
		}
	})

	t.Run("a stall counts against the requests that it kept from being sent", func(t *testing.T) {
		conn := must(Dial(t.Context(), v.Members[0]))(t)
		if err := v.Signal(syscall.SIGSTOP); err != nil {
			t.Fatal(err)
		}
		time.AfterFunc(time.Second, func() { _ = v.Signal(syscall.SIGCONT) })
		// All are due within 100 ms, but only the first can be sent before the stall ends.
		point := must(Load{Flow: Mixed, Requests: 100, Rate: 1000, Window: 1}.Drive(t.Context(), conn))(t)
		if point.Requests != 100 || point.Median < 100 {
			t.Errorf("got %+v", point)
		}
	})

	t.Run("a refusal fails the run", func(t *testing.T) {
		slow := v.Members[0]
		slow.CompID = "SLOW"
		if _, err := (Load{Flow: Mixed, Requests: 100, Window: 100}).Run(t.Context(), slow); !errors.Is(err, ErrThrottled) {
			t.Errorf("got %v", err)
		}
	})
}

func measured(p99s ...report.Millis) *Capacity {
	c := &Capacity{Sessions: 5, Peak: &report.Point{Answered: 100_000}}
	for i, p99 := range p99s {
		c.Loads = append(c.Loads, report.Point{Offered: 1000 * shares[i], Median: 1, P99: p99, P999: 2 * p99})
	}
	return c
}

func TestThePlanKeepsToTheGoalWithRoomToSpare(t *testing.T) {
	want := &Plan{Rate: 70_000, Spare: 30, P99: 5, Goal: 10, GoalMet: true, Gateway: Limit{45_500, 650}, Orders: Limit{9100, 130}, Cancels: Limit{4900, 70}}
	if diff := cmp.Diff(want, measured(1, 2, 3, 4, 5, 6).plan(10)); diff != "" {
		t.Error(diff)
	}
	for _, c := range []struct {
		capacity *Capacity
		rate     int
		met      bool
	}{
		{measured(1, 2, 3, 4, 11, 12), 60_000, true},
		{measured(1, 2, 3, 11, 5, 6), 50_000, true},
		{measured(1, 2, 11, 4, 5, 6), 50_000, false},
	} {
		if plan := c.capacity.plan(10); plan.Rate != c.rate || plan.GoalMet != c.met {
			t.Errorf("%+v gave %+v", c.capacity.Loads, plan)
		}
	}
}

func TestThePlotIsXMLWithADotForEachPercentile(t *testing.T) {
	var svg bytes.Buffer
	err := report.Curve{Caption: "<a & b>", Points: measured(1, 2, 3, 4, 5, 6).Loads, Peak: 100_000, Plan: 70_000}.WriteSVG(&svg)
	if err = errors.Join(err, xml.Unmarshal(svg.Bytes(), new(struct{}))); err != nil {
		t.Fatal(err)
	}
	if text := svg.String(); strings.Count(text, `r="3.5"`) != 18 || !strings.Contains(text, "plan 70,000") {
		t.Error(text)
	}
}
