package acceptor_test

import (
	"flag"
	"fmt"
	"os"
	"testing"

	"fixvenue/internal/fixtest"
)

const secretVariable, secret = "FIXVENUE_TEST_PASSWORD", "hunter2-open-sesame"

// TestMain runs more tests at once than there are cores, since each spends most of its time waiting for QuickFIX/Go
// to reach a whole second.
func TestMain(m *testing.M) {
	for _, err := range []error{flag.Set("test.parallel", "16"), os.Setenv(secretVariable, secret)} {
		if err != nil {
			panic(err)
		}
	}
	m.Run()
}

const unthrottled = "orders: {rate: 9999999}, cancels: {rate: 9999999}, queries: {rate: 9999999}"

// pair configures ALICE, with any further settings, and BOB. The second instrument is for bystanders.
func pair(alice string) string {
	return fmt.Sprintf(`
instruments: [{symbol: X, tick: 0.01, lot: 1}, {symbol: BYSTANDERS, tick: 1, lot: 1}]
sessions:
  - &bob {comp_id: BOB, version: FIX.4.4, throttle: {%s}}
  - {<<: *bob, comp_id: ALICE, %s}
`, unthrottled, alice)
}

func loggedOn(v *fixtest.Venue, compID string) *fixtest.Member {
	m := v.Member(compID)
	m.LogOn("")
	return m
}

// repeat formats a message for each number from first up to, but not including, end.
func repeat(format string, first, end int) (messages []string) {
	for i := first; i < end; i++ {
		messages = append(messages, fmt.Sprintf(format, i))
	}
	return messages
}

// placeAndCancel shows that a member is being served.
func placeAndCancel(m *fixtest.Member) {
	id := fmt.Sprint("proof", len(m.Received))
	m.Send("35=D 55=BYSTANDERS 54=1 38=1 44=1 11="+id, "35=F 55=BYSTANDERS 54=1 11=end-"+id+" 41="+id)
	m.Expect("35=8 150=0 11=" + id)
	m.Expect("35=8 150=4 41=" + id)
}

// buy takes lots of X at 1, one an order, from a seller that has enough.
func buy(m *fixtest.Member, lots int) {
	for ; lots > 0; lots -= 250 {
		orders := repeat("35=D 11=buy%d 54=1 38=1 44=1", int(m.NextOut), int(m.NextOut)+min(lots, 250))
		m.Send(orders...)
		for range orders {
			m.Expect("35=8 150=0")
			m.Expect("35=8 150=F 39=2")
		}
	}
}
