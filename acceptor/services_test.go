package acceptor_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"fixvenue/internal/fixtest"
)

const oneMember = "instruments: [{symbol: X, tick: 1, lot: 1}]\nsessions: [{comp_id: ALICE, version: FIX.4.4%s}]\n"

func TestQueriesOverTheirBudgetAreRefused(t *testing.T) {
	t.Parallel()
	m := fixtest.Start(t, fmt.Sprintf(oneMember, ", throttle: {queries: {rate: 1, burst: 1}}")).Member("ALICE")
	m.LogOn("")
	m.Send("35=g 335=a 263=0", "35=V 262=b 263=0 264=0 267=1 269=0 146=1 55=X", "35=AF 584=c 585=7")
	expectAll(t, m, "35=h 335=a", "35=Y 262=b 58~THROTTLED", "35=j 379=c 58~THROTTLED")
}

func TestALongListOfInstrumentsComesWhole(t *testing.T) {
	t.Parallel()
	const count = 5000
	v := fixtest.Start(t, "instruments: ["+strings.Join(repeat("{symbol: S%d, tick: 1, lot: 1}", 0, count), ", ")+"]\nsessions: [{comp_id: ALICE, version: FIX.4.2}]")
	m := v.Member("ALICE")
	m.LogOn("")
	m.Send("35=c 320=all 321=3")
	symbols := map[string]bool{}
	for range count {
		symbols[m.Expect(fmt.Sprint("35=d 320=all 393=", count)).Get(55)] = true
	}
	if m.LogOut(); len(symbols) != count {
		t.Errorf("%d symbols", len(symbols))
	}
}

func TestAScheduledResetRestartsTheNumbersOfThePresentAndTheAbsent(t *testing.T) {
	t.Parallel()
	v := fixtest.New(t, "instruments: [{symbol: X, tick: 1, lot: 1}]\nsessions: [{comp_id: ALICE, version: FIX.4.4}, {comp_id: BOB, version: FIX.4.4}]")
	v.Start()
	absent := v.Member("BOB")
	absent.LogOn("")
	absent.Send("35=D 11=a 54=1 38=1 44=1 59=1")
	absent.Expect("35=8 150=0")
	absent.LogOut()
	v.Stop()

	// Until ALICE is logged on before the reset, it is moved further off.
	present := v.Member("ALICE")
	for lead := 3 * time.Second; ; lead *= 2 {
		at := time.Now().UTC().Add(lead).Truncate(time.Second)
		v.Config.Schedule = fixtest.New(t, fmt.Sprintf(oneMember+"schedule: {time_zone: UTC, sequence_reset: daily, reset_time: %q}", "", at.Format(time.TimeOnly))).Config.Schedule
		v.Start()
		if present.LogOn("141=Y"); time.Now().Before(at) {
			break
		}
		present.Drop()
		v.Stop()
	}
	present.Expect(`35=5 58~"scheduled reset"`)
	present.Send("35=5")
	present.ExpectClose()
	for _, m := range []*fixtest.Member{present, absent} {
		m.Renumber(1, 1)
		m.Send("35=A")
		m.Expect("35=A 34=1")
	}
	absent.Send("35=H 11=a 54=1")
	absent.Expect("35=8 150=I 39=0")
	absent.LogOut()
	absent.Send("35=A")
	absent.Expect("35=A 34=4")
}
