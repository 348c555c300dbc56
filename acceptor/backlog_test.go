package acceptor_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"fixvenue/internal/fixtest"
	"fixvenue/spec/record"
)

// backlog is how many bulky fills are more than the kernel's buffers and the venue's hold.
const backlog = 6500

// offer rests an order whose every report is over a kilobyte.
func offer(m *fixtest.Member) {
	m.Send(fmt.Sprintf("35=D 11=bulky 54=2 38=%d 44=1 1=%s", backlog, strings.Repeat("x", 1000)))
	m.Expect("35=8 150=0")
}

// expectEveryFillOnce checks that reports, in the order of their numbers, have CumQty 1, 2, 3… up to total.
func expectEveryFillOnce(t *testing.T, reports []fixtest.Message, total int) {
	t.Helper()
	fills := uint64(0)
	for _, report := range reports {
		if report.Get(150) != "F" {
			continue
		}
		if fills++; report.Number(14) != fills {
			t.Fatalf("fill %d is %s", fills, report)
		}
	}
	if fills != uint64(total) {
		t.Fatalf("got %d fills, want %d", fills, total)
	}
}

// readSlowly reads the backlog at a few hundred kilobytes a second, until a while after it has all been made.
func readSlowly(m *fixtest.Member, made <-chan struct{}, while time.Duration) error {
	var hurry <-chan time.Time
	for left, slow := backlog, true; left > 0; left-- {
		if slow && left%10 == 0 {
			select {
			case <-made:
				made, hurry = nil, time.After(while)
			case <-hurry:
				slow = false
			case <-time.After(40 * time.Millisecond):
			}
		}
		if _, err := m.Read(); err != nil {
			return err
		}
	}
	return nil
}

func TestASlowReaderIsPacedAndNotDropped(t *testing.T) {
	t.Parallel()
	const timeout = 3 * time.Second
	port, ca := secured(t)
	v := fixtest.Start(t, fmt.Sprintf("fix: {write_timeout: %s, %s}", timeout, port)+pair(""))
	alice, bob := v.Member("ALICE"), v.Member("BOB")
	alice.TLS, bob.TLS = ca.ClientConfig(), ca.ClientConfig()
	alice.LogOn("")
	bob.LogOn("")
	offer(alice)
	bought, slowly := make(chan struct{}), make(chan error, 1)
	go func() { slowly <- readSlowly(alice, bought, timeout+time.Second) }()
	buy(bob, backlog)
	bob.LogOut()
	close(bought)
	if err := <-slowly; err != nil {
		t.Fatal(err)
	}
	alice.LogOut()
	expectEveryFillOnce(t, alice.Received, backlog)
}

func TestAMemberThatStopsReadingIsDroppedAndCanHaveEverythingAgain(t *testing.T) {
	t.Parallel()
	v := fixtest.Start(t, "fix: {write_timeout: 2s}"+pair(""))
	alice, bob := loggedOn(v, "ALICE"), loggedOn(v, "BOB")
	offer(alice)
	buy(bob, backlog)
	v.AwaitLog("the member has read nothing for 2s")
	placeAndCancel(bob)
	bob.LogOut()
	alice.Drop()

	v.Stop()
	v.Config.FIX.WriteTimeout = fixtest.Patience
	v.Start()
	logon := alice.LogOn("").Number(34)
	owed := alice.SkipTo("39=2")
	expectEveryFillOnce(t, append(alice.Resend(1, logon), owed...), backlog)
	alice.LogOut()
	if indexEntry(v.Journal()["ALICE"], record.Disconnected, `"has read nothing"`) < 0 {
		t.Error("the journal does not say why")
	}
}
