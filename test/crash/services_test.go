package crash

import (
	"fmt"
	"os"
	"testing"
	"time"

	"fixvenue/internal/fixtest"
	"fixvenue/internal/sandbox"
)

const brokers = `instruments:
  - {symbol: X, tick: 1, lot: 1, shard: 1, auto_halt: {move: 10%, for: 1s}}
sessions:
  - {comp_id: ALICE, version: FIX.4.4, firm: ACME}
  - {comp_id: COPY, version: FIX.4.4, firm: ACME, role: drop_copy}
  - {comp_id: BOB, version: FIX.4.4}
  - {comp_id: DATA, version: FIX.4.4, role: market_data}
  - {comp_id: DAVE, version: FIX.4.4, cancel_on_disconnect: true, disconnect_grace: 1s}
`

// newBrokersRig returns a venue that has yet to start, and members for it.
func newBrokersRig(t *testing.T, compIDs ...string) (*rig, []*fixtest.Member) {
	t.Helper()
	r := newRig(t, sandbox.Options{Shards: 2})
	r.must(r.venue.Relist(brokers))
	v := fixtest.New(t, "shards: 2\n"+brokers)
	v.Address = r.venue.FIX
	var members []*fixtest.Member
	for _, compID := range compIDs {
		members = append(members, v.Member(compID))
	}
	return r, members
}

func logOn(members []*fixtest.Member) {
	for _, m := range members {
		m.LogOn("")
	}
}

func expect(m *fixtest.Member, patterns ...string) {
	for _, pattern := range patterns {
		m.Expect(pattern)
	}
}

func TestMarketDataCopiesAndBustsOutliveARotationAndAKill(t *testing.T) {
	r, members := newBrokersRig(t, "ALICE", "BOB", "COPY", "DATA")
	alice, bob, copies, data := members[0], members[1], members[2], members[3]
	const subscribe = "35=V 262=r 263=1 264=0 265=1 267=2 269=1 269=2 146=1 55=X"
	r.up()
	logOn(members)
	alice.Send("35=D 11=a 54=2 38=10 44=100 59=1 111=6")
	alice.Expect("150=0")
	data.Send(subscribe)
	data.Expect("35=W 268=1 270=100 271=6")

	r.operate(0, "rotate")
	bob.Send("35=D 11=b 54=1 38=4 44=100")
	bob.Expect("150=0")
	trade := bob.Expect("150=F").Get(527)
	alice.Expect("150=F 151=6")
	expect(copies, "115=ALICE 150=0", "115=ALICE 150=F 527="+trade)
	data.Expect("35=X 278=" + trade)
	r.must(r.process.Kill())

	r.up()
	for _, m := range members {
		m.Drop()
	}
	logOn(members)
	data.Send(subscribe)
	data.Expect("35=W 268=1 270=100 271=2")
	r.operate(0, "bust "+trade+" --reason error")
	expect(alice, "11=a 150=H 14=0 151=6")
	expect(bob, "11=b 150=H 14=0")
	expect(copies, "115=ALICE 150=H")
	expect(data, "35=X 279=2 278="+trade)
	if resent := copies.Resend(2, 3); len(resent) != 2 {
		t.Errorf("the drop copy is resent %q", resent)
	}
	r.operate(1, "bust "+trade+" --reason error", "busted")
	r.operate(0, "audit verify")
}

func TestAnAutomaticHaltEndsAndAGraceRunsOut(t *testing.T) {
	r, members := newBrokersRig(t, "ALICE", "DAVE", "DATA")
	alice, dave, data := members[0], members[1], members[2]
	r.up()
	logOn(members)
	data.Send("35=e 324=s 263=1 55=X")
	data.Expect("35=f 326=17")
	dave.Send("35=D 11=near 54=2 38=1 44=100 59=1", "35=D 11=far 54=2 38=2 44=120 59=1")
	expect(dave, "150=0", "150=0")
	alice.Send("35=D 11=a 54=1 38=2 44=120")
	expect(alice, "150=0", "150=F 31=100", "150=4 58~MARKET_HALTED")
	data.SkipTo("35=f 325=Y 326=17")
	alice.Send("35=D 11=b 54=1 38=1 44=120")
	expect(alice, "150=0", "150=F 31=120")
	expect(dave, "11=near 150=F", "11=far 150=F")

	data.Send("35=V 262=r 263=1 264=0 265=1 267=1 269=1 146=1 55=X")
	data.Expect("35=W 270=120")
	dave.Disconnect()
	data.Expect("35=X 279=2 270=120")
	dave.LogOn("")
	dave.Expect("11=far 150=4 58~DISCONNECTED")
}

func TestAScheduleClosesRollsTheDayAndOpens(t *testing.T) {
	r, members := newBrokersRig(t, "ALICE")
	alice := members[0]
	start := func(closing, opening time.Time) {
		r.venue.YAML = fmt.Sprintf("schedule: {time_zone: UTC, close: %q, open: %q}\n", closing.UTC().Format(time.TimeOnly), opening.UTC().Format(time.TimeOnly))
		r.must(r.venue.Relist(brokers))
		r.up()
		alice.LogOn("141=Y")
	}
	// Until the orders are in before the close, it is moved further off.
	var closing time.Time
	for lead := 4 * time.Second; ; lead *= 2 {
		closing = time.Now().Add(lead).Truncate(time.Second)
		start(closing, closing.Add(time.Hour))
		alice.Send("35=D 11=day 54=1 38=1 44=9", "35=D 11=gtc 54=1 38=1 44=9 59=1")
		if expect(alice, "35=8", "35=8"); time.Now().Before(closing) {
			break
		}
		alice.Drop()
		r.must(r.process.Kill())
		r.must(os.RemoveAll(r.venue.DataDir))
	}
	alice.Expect("11=day 150=C")
	alice.Send("35=D 11=late 54=1 38=1 44=9")
	alice.Expect("150=8 58~MARKET_CLOSED")
	alice.Send("35=g 335=t 263=0")
	alice.Expect("35=h 340=3")
	alice.LogOut()
	r.must(r.process.Kill())

	start(closing, time.Now().Add(3*time.Second))
	alice.Send("35=g 335=t 263=1")
	alice.SkipTo("35=h 340=2")
	alice.Send("35=D 11=next 54=1 38=1 44=9", "35=H 11=gtc 54=1")
	expect(alice, "11=next 150=0", "11=gtc 150=I 39=0")
}
