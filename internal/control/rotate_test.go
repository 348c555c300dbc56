package control

import (
	"strings"
	"testing"

	"fixvenue/internal/coord"
)

func TestPickingATarget(t *testing.T) {
	engine := func(name string, role Role, alter func(*EngineStatus)) EngineStatus {
		e := EngineStatus{Node: name, Role: role, Epoch: 2, Seq: 70, Hash: "aaaa", LagMillis: 1, node: coord.Node{ID: name}}
		if alter != nil {
			alter(&e)
		}
		return e
	}
	var (
		a        = engine("a", Active, nil)
		fit      = engine("fit", Standby, func(e *EngineStatus) { e.LagMillis = 20 })
		fitter   = engine("fitter", Standby, nil)
		differs  = engine("differs", Standby, func(e *EngineStatus) { e.Hash = "bbbb" })
		slow     = engine("slow", Standby, func(e *EngineStatus) { e.Lag, e.LagMillis = 900, 300 })
		far      = engine("far", Standby, func(e *EngineStatus) { e.Seq, e.Lag, e.Hash = 20, 50, "" })
		paused   = engine("paused", Silent, func(e *EngineStatus) { e.Hash = "" })
		outdated = engine("outdated", Active, func(e *EngineStatus) { e.Epoch, e.Hash = 1, "" })
	)
	for _, c := range []struct {
		name, to        string
		engines         []EngineStatus
		target, refusal string
	}{
		{"the standby that lags least", "", []EngineStatus{a, fit, fitter}, "fitter", ""},
		{"the one that is named", "fit", []EngineStatus{a, fit, fitter}, "fit", ""},
		{"past those that are unfit", "", []EngineStatus{a, differs, paused, outdated, fit}, "fit", ""},
		{"another state hash", "", []EngineStatus{a, differs}, "", "differs has state hash bbbb at sequence number 70, where a has aaaa"},
		{"named but unfit", "differs", []EngineStatus{a, differs, fit}, "", "differs has state hash"},
		{"slow to catch up", "", []EngineStatus{a, slow}, "", "slow lags by 900 commands, or 300 ms"},
		{"never caught up", "", []EngineStatus{a, far}, "", "far lags by 50 commands, and did not catch up"},
		{"silent", "", []EngineStatus{a, paused}, "", "paused does not answer"},
		{"already active", "a", []EngineStatus{a, fit}, "", "a is already active"},
		{"an unknown name", "z", []EngineStatus{a, fit}, "", `no engine named "z", only a, fit`},
		{"no standby", "", []EngineStatus{a}, "", "it has no standby"},
		{"no active engine", "", []EngineStatus{fit}, "", "no active engine answers"},
	} {
		t.Run(c.name, func(t *testing.T) {
			active, target, err := Rotation{To: c.to}.pick(c.engines)
			if c.refusal == "" && (err != nil || active.Node != "a" || target.Node != c.target) {
				t.Errorf("got %s to %s, %v; want a to %s", active.Node, target.Node, err, c.target)
			}
			if c.refusal != "" && (err == nil || !strings.Contains(err.Error(), c.refusal)) {
				t.Errorf("got %v, want %q", err, c.refusal)
			}
		})
	}
}
