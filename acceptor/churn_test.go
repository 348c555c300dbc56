package acceptor_test

import (
	"bytes"
	"fmt"
	"maps"
	"runtime/pprof"
	"strings"
	"testing"

	"fixvenue/internal/fixtest"
	"fixvenue/spec/record"
)

func TestNumbersStayInOrderOverManyLogonsAndResetsWhileReportsFlow(t *testing.T) {
	t.Parallel()
	const rounds, lots = 100, 20
	v := fixtest.Start(t, pair(""))
	alice, bob := loggedOn(v, "ALICE"), loggedOn(v, "BOB")
	alice.Send(fmt.Sprintf("35=D 11=a 54=2 38=%d 44=1", rounds*lots+1))
	for round := range rounds {
		bob.Send(repeat("35=D 11=%d 54=1 38=1 44=1", round*lots, (round+1)*lots)...)
		if round%4 == 0 {
			alice.Send("35=A 141=Y")
			alice.SkipTo("35=A")
			continue
		}
		alice.Send("35=1 112=between", "35=5")
		alice.SkipTo("35=5")
		alice.ExpectClose()
		alice.LogOn([]string{"", "141=Y"}[round%2])
	}
	for range 2 * rounds * lots {
		bob.Expect("35=8")
	}
	buy(bob, 1)
	alice.SkipTo("39=2")
	alice.LogOut()
	bob.LogOut()
	expectEveryFillOnce(t, alice.Received, rounds*lots+1)
}

func TestEveryOrderTakenBeforeADropIsCanceledAndAnsweredOnce(t *testing.T) {
	t.Parallel()
	const rounds, burst = 20, 200
	v := fixtest.Start(t, pair("cancel_on_disconnect: true"))
	alice := v.Member("ALICE")
	for round := range rounds {
		orders := repeat("35=D 11=%d 54=2 38=1 44=1", round*burst, (round+1)*burst)
		alice.Send(append([]string{"35=A 141=Y"}, orders...)...)
		alice.Expect("35=A")
		alice.Drop()
		fixtest.Eventually(t, "the drop to be noticed", func() bool { return strings.Count(v.Log.String(), "msg=disconnected") > round })
	}
	// Her last request follows all the others to the book.
	alice.LogOn("141=Y")
	alice.Send("35=H 11=last 54=2")
	alice.SkipTo("11=last")
	bob := loggedOn(v, "BOB")
	bob.Send("35=D 11=b 54=1 38=1 40=1")
	bob.Expect("35=8 150=0")
	bob.Expect("35=8 150=4 14=0")
	bob.LogOut()
	alice.LogOut()

	history := map[string]string{}
	for _, e := range v.Journal()["ALICE"] {
		if msg := fixtest.Message(e.Data); e.Kind == record.Taken || e.Kind == record.Sent {
			history[msg.Get(11)] += msg.Get(35) + msg.Get(150) + " "
		}
	}
	maps.DeleteFunc(history, func(id, _ string) bool { return id == "" || id == "last" })
	for id, got := range history {
		if got != "D 80 84 " {
			t.Fatalf("order %s has the history %q, want taken, new and canceled", id, got)
		}
	}
	if len(history) == 0 {
		t.Error("no order was taken")
	}
}

// This test is not parallel, since it looks at every goroutine in the process.
func TestNoGoroutineOutlivesAConnectionThatEndsWithInputUnread(t *testing.T) {
	v := fixtest.Start(t, pair(""))
	alice := v.Member("ALICE")
	serving := func() bool {
		var stacks bytes.Buffer
		_ = pprof.Lookup("goroutine").WriteTo(&stacks, 1)
		return strings.Contains(stacks.String(), "handleConnection") || strings.Contains(stacks.String(), "acceptor.(*link)")
	}
	for range 10 {
		alice.LogOn("141=Y")
		if !serving() {
			t.Fatal("the connection's goroutines are not known by these names")
		}
		alice.Send(append([]string{"35=5"}, repeat("35=0 112=%d", 0, 500)...)...)
		alice.Expect("35=5")
		alice.ExpectClose()
	}
	fixtest.Eventually(t, "the connections' goroutines to end", func() bool { return !serving() })
}

func TestVenuesInOneProcessKeepTheirSessionsApart(t *testing.T) {
	t.Parallel()
	here, there := loggedOn(fixtest.Start(t, pair("")), "ALICE"), loggedOn(fixtest.Start(t, pair("")), "ALICE")
	here.Send("35=D 11=a 54=1 38=1 44=1")
	here.Expect("35=8 34=2 150=0")
	there.Send("35=D 11=a 54=2 38=1 44=1")
	there.Expect("35=8 34=2 150=0")
	here.LogOut()
	there.LogOut()
}
