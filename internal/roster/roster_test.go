package roster

import (
	"encoding/json"
	"maps"
	"strings"
	"testing"

	"fixvenue/book"
	"fixvenue/config"
)

const hash = "$2a$04$1rWn0mZ0N7nJ8y0uFq0D5OMs1u0m3cJb0F8Kx4yH7bq9oJ2xWQe1a"

// journal keeps settings as a gateway does.
type journal struct {
	*testing.T
	*Roster
	kept map[string]json.RawMessage
}

func (j *journal) restart(port, sessions string) {
	j.Helper()
	j.Setenv("ALICE_SECRET", "from the environment")
	venue, err := config.Parse("v.yaml", []byte("comp_id: V\ninstruments: [{symbol: A, tick: 1, lot: 1}]\nfix: {"+port+"}\nsessions: ["+sessions+"]"))
	if err != nil {
		j.Fatal(err)
	}
	j.Roster = New(venue).With(j.kept)
}

func (j *journal) enter(edit Edit, err error) {
	j.Helper()
	if err != nil {
		j.Fatal(err)
	}
	j.kept = maps.Collect(maps.All(j.kept))
	for _, s := range edit.Settings("desk", "") {
		if j.kept[s.Key] = s.Value; s.Value == nil {
			delete(j.kept, s.Key)
		}
	}
	j.Roster = j.With(j.kept)
}

func keys(text string) (k config.Keys) {
	if err := json.Unmarshal([]byte(text), &k); err != nil {
		panic(err)
	}
	return k
}

const (
	alice   = "{comp_id: ALICE, version: FIX.4.2, password_env: ALICE_SECRET, allow: 192.0.2.1, throttle: {in_flight: 7}}"
	exposed = "listen: 0.0.0.0:1, private_network: true"
)

func TestAChangeStandsInPlaceOfOneKeyOfTheFile(t *testing.T) {
	j := &journal{T: t}
	j.restart("", alice)
	j.enter(j.Change(j.Member("ALICE"), keys(`{"self_trade": "cancel_both", "allow": ""}`)))
	j.restart("", strings.Replace(alice, "FIX.4.2", "FIX.4.4, self_trade: cancel_oldest", 1))
	m := j.Member("ALICE")
	if m.DefaultSelfTrade != book.CancelBoth || m.Allow != nil || m.Version.String() != "FIX.4.4" || m.Throttle.InFlight != 7 || m.Password.Clear != "from the environment" {
		t.Errorf("got %+v", m)
	}
	j.enter(j.Change(m, keys(`{"self_trade": null, "password_hash": "`+hash+`"}`)))
	if m = j.Member("ALICE"); m.DefaultSelfTrade != book.CancelOldest || m.Password != (config.Password{Hash: hash}) {
		t.Errorf("got %+v", m)
	}
}

func TestChangesMadeAtOnceBothHold(t *testing.T) {
	j := &journal{T: t}
	j.restart("", alice+", {comp_id: BOB, version: FIX.4.4}")
	stale, bob := j.Roster, j.Member("BOB")
	j.enter(stale.Member("ALICE").SetDisabled(true), nil)
	j.enter(stale.Change(stale.Member("ALICE"), keys(`{"firm": "ACME"}`)))
	j.enter(stale.Change(stale.Member("ALICE"), keys(`{"max_open_orders": 5}`)))
	if m := j.Member("ALICE"); !m.Disabled || m.Firm != "ACME" || m.OpenOrders != 5 || j.Member("BOB") != bob {
		t.Errorf("got %+v", j.Members())
	}
}

func TestTheFilesRulesHold(t *testing.T) {
	j := &journal{T: t}
	j.restart(exposed, alice)
	add := func(text string) (Edit, error) {
		return j.Add(keys(`{"comp_id": "NEW", "version": "FIX.4.4"` + text + "}"))
	}
	change := func(text string) (Edit, error) { return j.Change(j.Member("ALICE"), keys(text)) }
	for _, c := range []struct {
		try        func(string) (Edit, error)
		keys, want string
	}{
		{add, ``, "has no credential"},
		{add, `, "password_hash": ""`, "has no credential"},
		{add, `, "certificate_name": "x"`, "client_ca_file"},
		{add, `, "password": "s3cret"`, "must not be written"},
		{add, `, "password_env": "HOME"`, "only for the file"},
		{add, `, "password_hash": "` + hash + `", "comp_id": "ALICE"`, "already"},
		{add, `, "password_hash": "` + hash + `", "comp_id": "A\u0001B"`, "control or invisible"},
		{change, `{"password_hash": ""}`, "has no credential"},
		{change, `{"password_hash": "s3cret"}`, "not a bcrypt hash"},
		{change, `{"disabled": true}`, "unknown key"},
		{change, `{"added": null}`, "unknown key"},
		{change, `{"<<": {"role": "drop_copy"}}`, "<<"},
		{change, `{"comp_id": "B"}`, "cannot change"},
		{change, `{"throttle": {}}`, "as a limit"},
		{change, `{"allow": ["10.0.0.1/8"]}`, "one address or its network"},
		{change, `{}`, "nothing to change"},
	} {
		if _, err := c.try(c.keys); err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("%s: got %v, want %q", c.keys, err, c.want)
		}
	}
}

func TestASessionAddedOnLoopbackIsShutOutWhenThePortIsExposed(t *testing.T) {
	j := &journal{T: t}
	j.restart("", alice)
	j.enter(j.Add(keys(`{"comp_id": "NEW/1", "version": "FIX.4.4"}`)))
	j.restart(exposed, alice)
	if m := j.Member("NEW/1"); !strings.Contains(m.Problem, "has no credential") || !j.Trades("NEW/1") {
		t.Fatalf("got %+v", m)
	}
	j.enter(j.Change(j.Member("NEW/1"), keys(`{"password_hash": "`+hash+`"}`)))
	if problem := j.Member("NEW/1").Problem; problem != "" {
		t.Error(problem)
	}
}

func TestANewSessionInheritsNothingOfAnOldOnes(t *testing.T) {
	j := &journal{T: t}
	j.restart("", alice)
	j.enter(j.Change(j.Member("ALICE"), keys(`{"password_hash": "`+hash+`"}`)))
	j.enter(j.Member("ALICE").SetDisabled(true), nil)
	j.restart("", "{comp_id: BOB, version: FIX.4.4}")
	if m := j.Member("ALICE"); m != nil {
		t.Fatalf("changes alone make a session: %+v", m)
	}
	j.enter(j.Add(keys(`{"comp_id": "ALICE", "version": "FIX.4.4"}`)))
	if m := j.Member("ALICE"); m.Disabled || m.Password.Required() || !m.Added {
		t.Errorf("got %+v", m)
	}
}
