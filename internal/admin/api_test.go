package admin_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"fixvenue/internal/admin"
	"fixvenue/internal/fixtest"
	"fixvenue/spec/record"
)

func TestOpenAPIHasExactlyTheRoutes(t *testing.T) {
	doc, err := contract()
	check(t, err)
	check(t, doc.Validate(t.Context()))
	live, queries := map[string]bool{}, map[string]string{}
	for pattern, route := range documented(t) {
		live[pattern] = slices.Contains(route.Operation.Tags, "live")
		var names []string
		for _, p := range slices.Concat(route.PathItem.Parameters, route.Operation.Parameters) {
			if p.Value.In == "query" {
				names = append(names, p.Value.Name)
			}
		}
		queries[pattern] = strings.Join(names, " ")
	}
	if diff := cmp.Diff(queries, admin.Queries()); diff != "" {
		t.Errorf("-openapi.yaml +routes:\n%s", diff)
	}
	if diff := cmp.Diff(live, admin.Routes()); diff != "" {
		t.Errorf("-openapi.yaml +routes:\n%s", diff)
	}
}

func TestEveryCallDoesWhatItSays(t *testing.T) {
	succeeded := map[string]bool{}
	scenes := map[string]func(*rig){
		"the cluster": watchAndRotate, "the market": haltKillAndBust, "instruments": listAndAmend, "onboarding": onboard,
		"sessions": controlSessions, "limits": changeLimits, "compliance": search,
	}
	results := make(chan map[string]bool, len(scenes))
	t.Cleanup(func() {
		if t.Failed() || len(results) < len(scenes) { // -run has picked some
			return
		}
		for range scenes {
			for pattern, ok := range <-results {
				succeeded[pattern] = succeeded[pattern] || ok
			}
		}
		for pattern := range admin.Routes() {
			if !succeeded[pattern] {
				t.Errorf("no answer of %s was held to openapi.yaml", pattern)
			}
		}
	})
	for name, scene := range scenes {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := start(t)
			scene(r)
			results <- r.succeeded
		})
	}
}

func (r *rig) expectJournalled(phrases ...string) {
	r.Helper()
	var all strings.Builder
	for _, entries := range r.Journal() {
		for _, entry := range entries {
			if entry.Kind == record.Notice || entry.Kind == record.Setting {
				all.WriteString(string(entry.Data) + "\n")
			}
		}
	}
	for _, phrase := range phrases {
		if !strings.Contains(all.String(), phrase) {
			r.Errorf("the journal lacks %s in:\n%s", phrase, &all)
		}
	}
}

// trade has ALICE buy 4 of an order for 10 from BOB.
func (r *rig) trade() (alice, bob *fixtest.Member) {
	alice, bob = r.logOn("ALICE", ""), r.logOn("BOB", "")
	alice.Send("35=D 11=a 54=1 38=10 44=99.5")
	alice.Expect("150=0")
	bob.Send("35=D 11=b 54=2 38=4 44=99")
	bob.SkipTo("150=F")
	alice.Expect("150=F")
	return alice, bob
}

func watchAndRotate(r *rig) {
	r.expect("GET /whoami", 200, `"desk"`)
	r.expect("POST /signin", 200, `"pass.`)
	r.expect("GET /openapi.yaml", 200, "openapi: 3")
	r.expect("GET /status", 200, `"comp_id":"VENUE"`, `{"shard":1,"active":"a","epoch":1,"hashes":"agree"`)
	r.expect(`POST /rotate {"shard": 2}`, 400, "from 0 to 1")
	r.expect(`POST /rotate {"to": "z"}`, 409, "no engine named")
	r.expect(`POST /rotate {"shard": 1, "reason": "a drill"}`, 200, "b is active at epoch 2")
	r.expect("GET /status", 200, `{"shard":0,"active":"a"`, `{"shard":1,"active":"b","epoch":2`)
	r.expect("GET /status?verify=true", 200, `"hashes":"agree"`)
	r.expect("GET /status?verify=perhaps", 400, "false or true")
	r.await("GET /cutovers", `"shard":1,"epoch":2,"from":"a","to":"b","kind":"rotation"`)

	r.await("GET /stats", "requests")
	alice, bob := r.trade()
	alice.LogOut()
	bob.LogOut()
	fixtest.Eventually(r, "the requests to be counted", func() bool {
		body := r.expect("GET /stats", 200)
		return strings.Count(body, `"requests":1,`)+2*strings.Count(body, `"requests":2,`) == 2
	})
	r.expect("GET /stats?since=2199-01-01T00:00:00Z", 200, "[]")
	r.expect("GET /stats?since=noon", 400, "not a time")
	r.expect(`PUT /limits/shard/0/breaker {"mode": "open"}`, 200)
	r.await("GET /alerts", "breaker")
	r.expectJournalled("desk asked to rotate shard 1: a drill")
}

func haltKillAndBust(r *rig) {
	alice, bob := r.trade()
	r.expect("GET /instruments/AAPL/book", 200, `"bids":[{"price":"99.5","quantity":"6","orders":1}],"asks":[]`, `"trade_id":"1"`, `"quantity":"4","side":"sell"`)
	r.expect(`POST /trades/1/bust {"reason": "erroneous"}`, 200)
	alice.Expect("150=H")
	bob.Expect("150=H")
	r.expect("GET /instruments/AAPL/book", 200, `"busted":true`)
	r.expect("POST /trades/1/bust", 409, "already")
	r.expect("POST /trades/2/bust", 404, "no such trade")
	r.expect("POST /trades/-1/bust", 400, "not a trade ID")

	r.expect(`POST /instruments/EUR%2FUSD/state {"state": "halted", "reason": "news"}`, 200, "EUR/USD is halted")
	bob.Send("35=D 11=c 55=EUR/USD 54=1 38=1 44=1")
	bob.Expect("150=8 58~MARKET_HALTED")
	r.expect(`POST /market/state {"state": "cancel_only"}`, 200, "takes only cancels")
	r.expect(`POST /instruments/EUR%2FUSD/state {"state": "open"}`, 200, "but the whole venue takes only cancels")
	r.expect("GET /market", 200, `{"state":"cancel_only"`)
	r.expect(`POST /market/state {"state": "open"}`, 200, "is open")
	r.expect(`POST /market/state {"state": "closed"}`, 400, "use open")
	r.expect(`POST /market/state`, 400, "use open")
	r.expect(`POST /market/state {"state": "halted", "symbol": "AAPL"}`, 400, "unknown field")
	r.expect(`POST /market/state {"state": "halted", "reason": "a\nb"}`, 400, "one line")
	r.expect(`POST /instruments/aapl/state {"state": "halted"}`, 404, "case matters")

	r.expect("POST /firms/ACNE/kill", 404, "no session has the firm")
	r.expect("POST /sessions/ALISE/kill", 404, "no session")
	r.expect("POST /firms/ACME/kill?dry_run=true", 400, "takes none")
	r.expect("POST /firms/ACME/kill", 200, `"canceled":1`)
	alice.Expect("150=4 58~KILLED")
	r.expect("POST /sessions/ALICE/kill", 200, `"canceled":0`)
	r.expect("GET /market", 200, `"killed_sessions":["ALICE"],"killed_firms":["ACME"]`)
	r.expect("POST /firms/ACME/release", 200, "ALICE is still killed")
	r.expect("GET /sessions", 200, `"killed":true`)
	alice.Send("35=D 11=d 54=1 38=1 44=1")
	alice.Expect("150=8 58~KILLED")
	r.expect("POST /sessions/ALICE/release", 200)
	alice.Send("35=D 11=e 54=1 38=1 44=1")
	alice.Expect("150=0")
	alice.LogOut()
	bob.LogOut()
	r.expectJournalled("desk asked to halt EUR/USD: news", "desk asked to bust trade 1 in AAPL: erroneous")
	if want := "operator=desk method=POST path=/api/v1/trades/1/bust reason=erroneous"; !strings.Contains(r.Venue.Log.String(), want) {
		r.Errorf("the log lacks %s", want)
	}
}

func listAndAmend(r *rig) {
	const add = `POST /instruments {"terms": {"symbol": "NVDA", "tick": 0.05, "lot": "1", "shard": 1, "max_quantity": 100, "auto_halt": {"move": "10%"}}}`
	r.expect(add, 200, "listed on shard 1")
	r.expect(add, 409, "already lists")
	r.expect(`POST /instruments {"terms": {"symbol": "X", "tik": 1, "lot": 1, "collar": 5}}`, 400, "did you mean tick", "not a percentage")
	alice := r.logOn("ALICE", "")
	alice.Send("35=D 11=a 55=NVDA 54=1 38=101 44=1")
	alice.Expect("150=8 58~OVER_MAX_QTY")

	r.expect(`PATCH /instruments/NVDA {"terms": {"max_quantity": "", "collar": "2.5%", "auto_halt": {"for": "1m"}}}`, 200)
	r.expect("GET /instruments", 200, `{"symbol":"NVDA","tick":"0.05","lot":"1","shard":1,"collar":"2.5%","auto_halt":{"move":"10%","within":"5m0s","for":"1m0s"},"state":"open"}`)
	alice.Send("35=D 11=b 55=NVDA 54=1 38=101 44=1")
	alice.Expect("150=0")
	r.expect(`PATCH /instruments/NVDA {"terms": {"auto_halt": {"for": ""}}}`, 200)
	r.expect("GET /instruments", 200, `"auto_halt":{"move":"10%","within":"5m0s"}`)
	r.expect(`PATCH /instruments/NVDA {"terms": {"auto_halt": {"move": ""}}}`, 200)
	r.expect("GET /instruments", 200, `"collar":"2.5%","state"`)
	r.expect(`PATCH /instruments/NVDA {"terms": {"shard": 0}}`, 400, "cannot change")
	r.expect(`PATCH /instruments/NVDA {"terms": {"tick": null}}`, 400, "tick: is missing")
	r.expect(`PATCH /instruments/NVDB {"terms": {"tick": 1}}`, 404)
	alice.LogOut()
}

func onboard(r *rig) {
	const add = `POST /sessions {"terms": {"comp_id": "CAROL/1", "version": "FIX.4.4", "firm": "ACME"}, "password": "first-secret", "reason": "ticket 7"}`
	r.expectRefused("CAROL/1", "554=first-secret", "unknown CompID")
	r.expect(add, 200, `"CAROL/1 is added, and can log on."`)
	r.expect(add, 409, "already")
	r.expect(`POST /sessions {"terms": {"comp_id": "VENUE", "version": "4.4"}}`, 400, "venue's own", "use FIX.4.2")
	r.expect(`POST /sessions {"password": first-secret}`, 400, "not a JSON object")
	r.expect(`POST /sessions {"terms": {"comp_id": "X", "version": "FIX.4.4", "password_hash": "first-secret"}}`, 400, "not a bcrypt hash")
	r.expect(`POST /sessions {"reason": "`+strings.Repeat("x", 70_000)+`"}`, 400, "at most 64 KiB")
	r.expect(`POST /sessions {"terms": {"comp_id": "COPY", "version": "FIX.4.4", "firm": "ACME", "role": "drop_copy"}}`, 200)
	r.expectRefused("CAROL/1", "", "wrong password")
	carol, copied := r.logOn("CAROL/1", "554=first-secret"), r.logOn("COPY", "")
	carol.Send("35=D 11=a 54=1 38=1 44=1")
	carol.Expect("150=0")
	copied.Expect("150=0 11=a")

	r.expect(`PATCH /sessions/CAROL%2F1 {"password": "second-secret"}`, 200)
	carol.ExpectSilence()
	r.expectDismissed(carol, `PATCH /sessions/CAROL%2F1 {"terms": {"max_open_orders": 1}}`, "changed this session")
	r.expectRefused("CAROL/1", "554=first-secret", "wrong password")
	carol = r.logOn("CAROL/1", "554=second-secret")
	carol.Send("35=D 11=b 54=1 38=1 44=1")
	carol.Expect("150=8 58~TOO_MANY_OPEN_ORDERS")
	if body := r.expect("GET /sessions", 200, `"password":true,"source":"operator","changed":["max_open_orders","password_hash"]`); strings.Contains(body, "$2") {
		r.Errorf("a hash is shown in %s", body)
	}

	r.expect("DELETE /sessions/ALICE", 409, "in the configuration file")
	r.expectDismissed(carol, "DELETE /sessions/CAROL%2F1?reason=left", "removed this session")
	copied.SkipTo("150=4 11=a")
	copied.LogOut()
	r.expectRefused("CAROL/1", "554=second-secret", "unknown CompID")
	r.expectJournalled(`"operator":"desk","comment":"ticket 7"`, `"comment":"left"`)
	r.ExpectNoTrace("-secret")
}

func controlSessions(r *rig) {
	alice, bob := r.trade()
	r.await("GET /sessions", `"state":"logged_on","killed":false,"gateway":"gw","address":"127.0.0.1:`)
	r.expect(`POST /sessions/ALICE/numbers {"next_in": 5}`, 409, "is logged on")
	r.expectDismissed(alice, "POST /sessions/ALICE/logout", "logged this session out")
	alice.LogOn("")
	r.expectDismissed(alice, "POST /sessions/ALICE/disable", "disabled this session")
	r.expectRefused("ALICE", "", "disabled this session")
	bob.ExpectSilence()

	r.expect(`POST /sessions/ALICE/numbers {"next_in": 0}`, 400, "not a sequence number")
	r.expect(`POST /sessions/ALICE/numbers {"next_in": "5"}`, 400, "next_in: cannot be this string")
	r.expect(`POST /sessions/ALICE/numbers {}`, 400, "nothing to change")
	r.expect(`POST /sessions/ALICE/numbers {"next_in": 50, "next_out": 1}`, 200)
	r.expect("GET /sessions", 200, `"state":"disabled","killed":false,"next_in":50,"next_out":1`)
	r.expect("POST /sessions/ALICE/enable", 200)
	alice = r.Member("ALICE")
	alice.NextOut = 50
	alice.LogOn("")
	alice.ExpectSilence()

	r.expect("GET /instruments/AAPL/book", 200, `"bids":[{`)
	r.expectDismissed(alice, `PATCH /sessions/ALICE {"terms": {"role": "market_data"}}`, "changed this session")
	r.await("GET /instruments/AAPL/book", `"bids":[]`)
	r.expect("POST /sessions/NOBODY/disable", 404)
	bob.LogOut()
}

func changeLimits(r *rig) {
	const orders = "/limits/session/BOB/orders"
	r.expect("PUT "+orders+` {"rate": {"rate": 7}, "reason": "noisy"}`, 200, `"rate":{"algorithm":"token_bucket","rate":7,"burst":7},"changed":true`)
	r.expect(`PATCH /sessions/BOB {"terms": {"firm": "NEW"}}`, 200)
	r.expect("GET /limits", 200, `"rate":7,"burst":7},"changed":true`, "firm/NEW/orders")
	r.expect("DELETE "+orders, 200, `"owner":"BOB","limit":"orders","rate":{"algorithm":"token_bucket","rate":500,"burst":500},"changed":false`)
	r.expect(`PUT /limits/firm/ACME/orders {"rate": {"rate": 9}}`, 200, `"rate":9`)
	r.expect(`PUT /limits/session/BOB/in_flight {"max": 3}`, 200, `"max":3`)
	r.expect(`PUT /limits/session/BOB/breaker {"mode": "open"}`, 200, `"breaker":"open"`)
	bob := r.logOn("BOB", "")
	bob.Send("35=D 11=a 54=1 38=1 44=1")
	bob.Expect("150=8 58~BREAKER_OPEN")
	bob.Send("35=q 11=all 530=7 60=20300101-00:00:00")
	bob.Expect("35=r 531=7")
	bob.LogOut()
	r.expect(`PUT /limits/session/BOB/breaker {"mode": "auto"}`, 200, `"trips":1,"recoveries":1`)

	for body, reason := range map[string]string{`{"rate": {"rate": 0}}`: "rate is 0", `{"max": 3}`: "give it a rate", `{"speed": 3}`: "speed", ``: "give it a rate"} {
		r.expect("PUT "+orders+" "+body, 400, reason)
	}
	r.expect(`PUT /limits/session/NOBODY/orders {"max": 3}`, 400, "no such limit")
	r.expect(`PUT /limits/gateway/requests {"rate": {"rate": 5, "queue": 5}}`, 400, "only a rate and a burst")
	r.expectJournalled(`"operator":"desk","comment":"noisy"`)
}

func search(r *rig) {
	alice, bob := r.trade()
	r.expect("GET /messages?session=ALICE&type=D&symbol=&from=2020-01-01T00:00:00%2B01:00", 200,
		`"direction":"in","seq":2,"type":"D","name":"NewOrderSingle"`, `{"tag":54,"name":"Side","value":"1","meaning":"Buy"}`, `"more":false`)
	r.expect("GET /messages?id=b&limit=1", 200, `150=F`, `"more":true`)
	r.expect("GET /messages?text=nowhere", 200, `"messages":[]`)
	if csv := r.expect("GET /messages?type=D&format=csv", 200, "ALICE", "BOB"); strings.Count(csv, "\n") != 3 {
		r.Errorf("want a heading and two rows:\n%s", csv)
	}
	r.expect("GET /messages?text=nowhere&format=csv", 200, "time")
	r.expect("GET /orders/a/timeline", 200, `"what":"accepted"`, `"what":"traded"`, `"order_id":"1"`)
	r.expect("GET /orders/1/timeline?format=csv", 200, "traded")
	r.expect("GET /orders/a/timeline?session=BOB", 404, "no order")
	for _, query := range []string{"sesion=BOB", "text=100%", "text=a;b", "limit=0", "limit=1001", "format=xml", "type=Nonsense&format=csv", "from=2030-01-02T00:00:00Z&to=2030-01-01T00:00:00Z"} {
		r.expect("GET /messages?"+query, 400)
	}
	alice.LogOut()
	bob.LogOut()
}
