package admin_test

import (
	"strings"
	"testing"

	"fixvenue/internal/fixtest"
)

// leaveAnOrder has ALICE rest a bid and go.
func (r *rig) leaveAnOrder() *fixtest.Member {
	alice := r.logOn("ALICE", "")
	alice.Send("35=D 11=a 54=1 38=10 44=99 59=1")
	alice.Expect("150=0")
	alice.LogOut()
	return alice
}

func TestOpenOrdersFollowTheirSessionToItsNewFirm(t *testing.T) {
	t.Parallel()
	for name, move := range map[string]func(*rig){
		"by an operator": func(r *rig) { r.expect(`PATCH /sessions/ALICE {"terms": {"firm": "NEW"}}`, 200) },
		"by the file": func(r *rig) {
			r.Stop()
			r.Config.Sessions[0].Firm = "NEW"
			r.Start()
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := start(t)
			r.expect(`POST /sessions {"terms": {"comp_id": "CAROL", "version": "FIX.4.4", "firm": "ACME"}}`, 200)
			alice := r.leaveAnOrder()
			move(r)
			r.expect("POST /firms/ACME/kill", 200, `"canceled":0`)
			r.expect("POST /firms/NEW/kill", 200, `"canceled":1`)
			alice.LogOn("")
			alice.Expect("150=4 58~KILLED")
			alice.LogOut()
			r.expectJournalled("pass from firm ACME to firm NEW")
			r.Stop()
			r.ExpectWhole()
		})
	}
}

func TestASessionThatJoinsAKilledFirmLosesItsOrdersAtOnce(t *testing.T) {
	t.Parallel()
	r := start(t)
	r.leaveAnOrder()
	r.expect("POST /firms/BOB/kill", 200, `"canceled":0`)
	r.expect(`PATCH /sessions/ALICE {"terms": {"firm": "BOB"}}`, 200)
	r.await("GET /instruments/AAPL/book", `"bids":[]`)
}

func TestARemovedSessionLeavesNoLimitBehind(t *testing.T) {
	t.Parallel()
	r := start(t)
	const add = `POST /sessions {"terms": {"comp_id": "CAROL", "version": "FIX.4.4"}}`
	r.expect(add, 200)
	r.expect(`POST /sessions {"terms": {"comp_id": "CAROL/2", "version": "FIX.4.4", "firm": "ACME"}}`, 200)
	r.expect(`PUT /limits/session/CAROL/2/in_flight {"max": 3}`, 200)
	r.expect(`PUT /limits/session/CAROL/orders {"rate": {"rate": 7}}`, 200)
	r.expect(`PUT /limits/session/CAROL/breaker {"mode": "open"}`, 200)
	r.expect("DELETE /sessions/CAROL", 200)
	if limits := r.expect("GET /limits", 200); strings.Contains(limits, `"owner":"CAROL"`) {
		t.Errorf("limits are left: %s", limits)
	}
	r.expect(add, 200)
	if limits := r.expect("GET /limits", 200, `"max":3,"changed":true`); strings.Count(limits, `"changed":true`) != 1 {
		t.Errorf("the new session has the old one's limits: %s", limits)
	}
}
