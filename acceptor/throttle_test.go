package acceptor_test

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/crypto/bcrypt"

	"fixvenue/config"
	"fixvenue/internal/admission"
	"fixvenue/internal/fixtest"
	"fixvenue/sequencer"
	"fixvenue/spec/fix"
	"fixvenue/spec/record"
	"fixvenue/throttle"
)

// expectAll reads one message for each pattern. A refusal can overtake the answers to earlier requests.
func expectAll(t *testing.T, m *fixtest.Member, patterns ...string) {
	t.Helper()
	for len(patterns) > 0 {
		got := m.Expect("")
		i := slices.IndexFunc(patterns, func(p string) bool { return got.Match(p) == nil })
		if i < 0 {
			t.Fatalf("%s matches none of %q", got, patterns)
		}
		patterns = slices.Delete(patterns, i, i+1)
	}
}

// accepted sends orders at once, and counts those that the book takes.
func accepted(m *fixtest.Member, n int) (count int) {
	m.Send(repeat("35=D 54=1 38=1 44=1 11="+fmt.Sprint(len(m.Received), "-", m.NextOut)+"-%d", 0, n)...)
	for range n {
		if m.Expect("35=8").Get(150) == "0" {
			count++
		}
	}
	return count
}

func expectNotices(t *testing.T, v *fixtest.Venue, compID string, want ...string) {
	t.Helper()
	for _, e := range v.Journal()[compID] {
		if len(want) > 0 && e.Kind == record.Notice && strings.Contains(string(e.Data), want[0]) {
			want = want[1:]
		}
	}
	if len(want) > 0 {
		t.Errorf("the journal lacks the notice %q", want[0])
	}
}

func startRig(t *testing.T, yaml string) (*rig, *fixtest.Venue) {
	r, v := &rig{}, fixtest.New(t, yaml)
	v.Run = r.run
	v.Start()
	return r, v
}

func (r *rig) change(t *testing.T, name string, value *admission.Value) {
	t.Helper()
	if err := r.guard.Change(t.Context(), admission.Change{Name: name, Value: value, Operator: "test"}); err != nil {
		t.Fatal(err)
	}
}

func (r *rig) awaitBreaker(t *testing.T, name string, want throttle.State, meanwhile func()) {
	t.Helper()
	fixtest.Eventually(t, name+" to be "+want.String(), func() bool {
		meanwhile()
		return slices.ContainsFunc(r.guard.States(), func(s admission.State) bool { return s.Name == name && s.Breaker == want.String() })
	})
}

func TestEachBudgetRefusesInTheMembersDialect(t *testing.T) {
	for _, dialect := range fix.Dialects {
		t.Run(dialect.String(), func(t *testing.T) {
			t.Parallel()
			v := fixtest.Start(t, pair("version: "+dialect.String()+", throttle: {orders: {rate: 1, burst: 2}, cancels: {rate: 1}, queries: {rate: 1}}"))
			alice := loggedOn(v, "ALICE")
			alice.Send("35=D 11=a 54=1 38=1 44=1", "35=D 11=b 54=1 38=1 44=1", "35=D 11=c 54=1 38=1 44=1", "35=G 11=d 41=a 54=1 38=2 44=1",
				"35=F 11=e 41=a 54=1", "35=F 11=f 41=b 54=1", "35=H 11=b 54=1", "35=H 11=a 54=1")
			expectAll(t, alice, "35=8 11=a 150=0", "35=8 11=b 150=0",
				`35=8 11=c 150=8 39=8 58~"THROTTLED: over the session limit on orders, 1/s, burst 2 (token_bucket); retry in "`,
				"35=9 11=d 41=a 434=2 39=0 58~THROTTLED",
				"35=8 11=e 150=4", `35=9 11=f 41=b 434=1 39=0 58~"limit on cancels"`,
				"35=8 11=b 39=0", `35=j 379=a 380=4 58~"limit on queries"`)

			// A copy of the refused order must not trade, and one of a live order must not be refused.
			alice.Send("35=D 97=Y 11=c 54=1 38=1 44=1", "35=D 97=Y 11=b 54=1 38=1 44=1")
			alice.Expect("35=8 11=c 39=8 58~NOT_PROCESSED")
			alice.Expect("35=8 11=b 39=0")
			alice.LogOut()
			expectNotices(t, v, "ALICE", "session/ALICE/orders has reached")
		})
	}
}

func TestALeakyBucketShapesInOrder(t *testing.T) {
	t.Parallel()
	v := fixtest.Start(t, pair("throttle: {orders: {algorithm: leaky_bucket, rate: 20, queue: 5}}"))
	alice := loggedOn(v, "ALICE")
	sent := time.Now()
	alice.Send(append(repeat("35=D 11=%d 54=1 38=1 44=1", 0, 7), "35=F 11=x 41=5 54=1")...)
	var got []string
	for range 8 {
		if m := alice.Expect("35=8"); m.Get(150) != "8" {
			got = append(got, m.Get(11))
		}
	}
	// A lower bound cannot fail on a slow machine.
	if elapsed := time.Since(sent); !strings.HasPrefix(strings.Join(got, " "), "0 1 2 3 4 5") || !slices.IsSorted(got) || elapsed < 250*time.Millisecond {
		t.Errorf("answered %v in %s", got, elapsed)
	}
}

func TestOrdersStillQueuedDoNotTradeAfterCancelOnDisconnect(t *testing.T) {
	t.Parallel()
	v := fixtest.Start(t, pair("cancel_on_disconnect: true, throttle: {orders: {algorithm: leaky_bucket, rate: 50, queue: 100}}"))
	alice := loggedOn(v, "ALICE")
	alice.Send(repeat("35=D 11=%d 54=1 38=1 44=1", 0, 100)...)
	alice.Send("35=1 112=taken")
	alice.SkipTo("35=0 112=taken")
	alice.Drop()
	v.AwaitLog("disconnected")
	alice.LogOn("141=Y")
	alice.SkipTo("35=8 11=99 150=8 58~NOT_PROCESSED")
	alice.Drop()
}

func TestFirmsAndGatewaysHaveBudgetsThatCancelsPass(t *testing.T) {
	for scope, yaml := range map[string]string{"firm": "firms: [{name: BOB, orders: {rate: 1, burst: 10}}]", "gateway": ""} {
		t.Run(scope, func(t *testing.T) {
			t.Parallel()
			v := fixtest.New(t, pair("firm: BOB")+yaml)
			if scope == "gateway" {
				v.Config.FIX.Limits.Requests = throttle.Limit{Rate: 1, Burst: 10}.WithDefaults()
			}
			v.Start()
			alice, bob := loggedOn(v, "ALICE"), loggedOn(v, "BOB")
			start := time.Now()
			bob.Send("35=D 11=mine 54=1 38=1 44=1")
			bob.Expect("35=8 150=0")
			if n := 1 + accepted(alice, 20) + accepted(bob, 20); n < 10 || n > 10+int(time.Since(start).Seconds()) {
				t.Errorf("%d orders were accepted", n)
			}
			if !slices.ContainsFunc(bob.Received, func(m fixtest.Message) bool { return strings.Contains(m.Get(58), "over the "+scope+" limit") }) {
				t.Error("no refusal names the limit")
			}
			bob.Send("35=F 11=gone 41=mine 54=1")
			bob.Expect("35=8 150=4")
		})
	}
}

func TestAChangedLimitOutlivesReconnectsAndRestartsUnfilled(t *testing.T) {
	t.Parallel()
	r, v := startRig(t, pair("throttle: {orders: {rate: 1, burst: 5}}"))
	alice := loggedOn(v, "ALICE")
	r.change(t, "session/ALICE/orders", &admission.Value{Rate: &throttle.Limit{Rate: 1, Burst: 100}})
	start, total := time.Now(), 0
	for _, between := range []func(){func() {}, func() { v.Stop(); v.Start() }, func() {}} {
		total += accepted(alice, 60)
		alice.LogOut()
		between()
		alice.LogOn("")
	}
	if total < 100 || total > 100+int(time.Since(start).Seconds())+1 {
		t.Errorf("%d orders were accepted", total)
	}
	r.change(t, "session/ALICE/orders", nil)
	if n := accepted(alice, 60); n > 5 {
		t.Errorf("back on the file's limit, %d orders were accepted", n)
	}
}

func TestAMemberFarOverItsLimitIsLoggedOut(t *testing.T) {
	t.Parallel()
	v := fixtest.Start(t, pair("throttle: {orders: {rate: 10}}"))
	alice, bob := loggedOn(v, "ALICE"), loggedOn(v, "BOB")
	var last fixtest.Message
	for deadline := time.Now().Add(fixtest.Patience); last.Get(35) != "5" && time.Now().Before(deadline); {
		alice.Send(repeat("35=D 11=%d 54=1 38=1 44=1", int(alice.NextOut), int(alice.NextOut)+200)...)
		for i := 0; i < 200 && last.Get(35) != "5"; i++ {
			last = alice.Expect("")
		}
	}
	if err := last.Match(`35=5 58~"the session limit on orders is 10/s"`); err != nil {
		t.Error(err)
	}
	placeAndCancel(bob)
	bob.LogOut()
	expectNotices(t, v, "ALICE", "ALICE is logged out")
}

func TestAShardsBreakerOpensOnAStallAndClosesByItself(t *testing.T) {
	t.Parallel()
	r, v := startRig(t, pair(""))
	alice := loggedOn(v, "ALICE")
	r.stall(sequencer.Commands)
	alice.Send("35=D 11=a 54=1 38=1 44=1")
	r.awaitBreaker(t, "shard/0/breaker", throttle.Open, func() {})
	alice.Send("35=F 11=c 41=a 54=1", "35=D 11=b 54=1 38=1 44=1")
	alice.Expect(`35=8 11=b 150=8 58~"SHARD_UNAVAILABLE: the shard's breaker is open"`)
	r.resume(sequencer.Commands)
	alice.Expect("35=8 11=a 150=0")
	alice.Expect("35=8 11=c 150=4")
	r.awaitBreaker(t, "shard/0/breaker", throttle.Closed, func() {})
	placeAndCancel(alice)
	alice.LogOut()
	expectNotices(t, v, "", "shard/0/breaker is open", "shard/0/breaker is closed")
}

func TestASessionsBreakerOpensOnARunOfRejectsAndClosesByItself(t *testing.T) {
	t.Parallel()
	r, v := startRig(t, pair(""))
	alice, bob := loggedOn(v, "ALICE"), loggedOn(v, "BOB")
	r.awaitBreaker(t, "session/ALICE/breaker", throttle.Open, func() {
		alice.Send(repeat("35=D 55=NOSUCH 54=1 38=1 44=1 11=%d", int(alice.NextOut), int(alice.NextOut)+4)...)
		for range 4 {
			alice.Expect("35=8 150=8")
		}
	})
	placeAndCancel(bob)
	r.awaitBreaker(t, "session/ALICE/breaker", throttle.Closed, func() { accepted(alice, 1) })
	placeAndCancel(alice)
	alice.LogOut()
	bob.LogOut()
	expectNotices(t, v, "ALICE", "breaker is open", "breaker is half_open", "breaker is closed")
}

func TestAnOperatorCanForceABreakerEitherWay(t *testing.T) {
	t.Parallel()
	r, v := startRig(t, pair(""))
	alice := loggedOn(v, "ALICE")
	alice.Send("35=D 11=a 54=1 38=1 44=1")
	alice.Expect("35=8 150=0")
	r.change(t, "session/ALICE/breaker", &admission.Value{Mode: throttle.ForcedOpen})
	alice.Send("35=D 11=b 54=1 38=1 44=1", "35=D 97=Y 11=a 54=1 38=1 44=1", "35=D 97=Y 11=new 54=1 38=1 44=1", "35=F 11=c 41=a 54=1")
	alice.Expect(`35=8 11=b 150=8 58~"BREAKER_OPEN: an operator"`)
	alice.Expect("35=8 11=a 150=I 39=0")
	alice.Expect("35=8 11=new 150=8 58~BREAKER_OPEN")
	alice.Expect("35=8 11=c 150=4")
	r.change(t, "session/ALICE/breaker", nil)

	r.stall(sequencer.Commands)
	alice.Send("35=D 11=d 54=1 38=1 44=1")
	r.awaitBreaker(t, "shard/0/breaker", throttle.Open, func() {})
	r.change(t, "shard/0/breaker", &admission.Value{Mode: throttle.ForcedClosed})
	alice.Send("35=D 11=e 54=1 38=1 44=1")
	alice.ExpectSilence()
	r.resume(sequencer.Commands)
	alice.Expect("35=8 11=d 150=0")
	alice.Expect("35=8 11=e 150=0")
}

func TestConnectionsAreLimited(t *testing.T) {
	for name, limit := range map[string]func(*config.PortLimits){
		"connections":             func(l *config.PortLimits) { l.Connections = 1 },
		"connections_per_address": func(l *config.PortLimits) { l.ConnectionsPerAddress = 1 },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			v := fixtest.New(t, pair(""))
			limit(&v.Config.FIX.Limits)
			v.Config.FIX.LogonTimeout = time.Hour
			v.Start()
			alice := loggedOn(v, "ALICE")
			conn, err := v.Dial()
			if err != nil {
				t.Fatal(err)
			}
			_ = conn.SetDeadline(time.Now().Add(fixtest.Patience))
			if rest, err := io.ReadAll(conn); err != nil || len(rest) > 0 || conn.Close() != nil {
				t.Errorf("the second connection got %q, %v", rest, err)
			}
			placeAndCancel(alice)
			alice.LogOut()
			expectNotices(t, v, "", "gateway/"+name+" has turned away 127.0.0.1")
		})
	}
}

func TestWrongPasswordsStopBeingHashed(t *testing.T) {
	t.Parallel()
	hash, err := bcrypt.GenerateFromPassword([]byte(secret), bcrypt.MinCost)
	if err != nil {
		t.Fatal(err)
	}
	v := fixtest.Start(t, pair(fmt.Sprintf("password_hash: %q", hash)))
	fixtest.Eventually(t, "a guess to go unhashed", func() bool {
		guessers := make([]*fixtest.Member, 20)
		for i := range guessers {
			guessers[i] = v.Member("ALICE")
			guessers[i].Send("35=A 554=guess")
			defer guessers[i].Drop()
		}
		return slices.ContainsFunc(guessers, func(m *fixtest.Member) bool {
			return strings.Contains(m.Expect("35=5").Get(58), "too many wrong passwords")
		})
	})
	fixtest.Eventually(t, "the member to log on", func() bool {
		alice := v.Member("ALICE")
		alice.Send("35=A 554=" + secret)
		defer alice.Drop()
		return alice.Expect("").Get(35) == "A"
	})
}

func TestLogonAttemptsArePaced(t *testing.T) {
	t.Parallel()
	v := fixtest.New(t, pair(""))
	v.Config.FIX.Limits.Logons = throttle.Limit{Rate: 10, Burst: 1}.WithDefaults()
	v.Start()
	start := time.Now()
	for range 6 {
		stranger := v.Member("NOBODY")
		stranger.Send("35=A")
		stranger.Expect("35=5")
		stranger.Drop()
	}
	if elapsed := time.Since(start); elapsed < 500*time.Millisecond {
		t.Errorf("six attempts took only %s", elapsed)
	}
}

func TestResendsNeitherPassTheLimitNorStarveACancel(t *testing.T) {
	t.Parallel()
	v := fixtest.Start(t, pair("throttle: {orders: {rate: 10}}"))
	alice := loggedOn(v, "ALICE")
	start := time.Now()
	alice.Send(append(repeat("35=D 97=Y 11=%d 54=1 38=1 44=1", 0, 900), "35=D 97=Y 11=1 54=1 38=1 44=1", "35=F 11=x 41=0 54=1")...)
	read := alice.SkipTo("35=8 11=x 150=4") // waiting for each would take 90 s
	if err := read[900].Match("11=1 150=I 39=0"); err != nil {
		t.Error(err)
	}
	taken := len(slices.DeleteFunc(read, func(m fixtest.Message) bool { return m.Get(150) != "0" }))
	if most := 11 + int(10*time.Since(start).Seconds()); taken <= 10 || taken > most {
		t.Errorf("%d orders were accepted, and at most %d may be", taken, most)
	}
}

func TestABacklogFromAStallIsNotThrottled(t *testing.T) {
	t.Parallel()
	r, v := startRig(t, pair("throttle: {orders: {rate: 500, burst: 5}, in_flight: 2}"))
	alice := loggedOn(v, "ALICE")
	r.stall(sequencer.Commands)
	alice.Send("35=D 11=a 54=1 38=1 44=1", "35=D 11=b 54=1 38=1 44=1", "35=1 112=taken")
	time.Sleep(100 * time.Millisecond)
	alice.Send(repeat("35=D 11=%d 54=1 38=1 44=1", 0, 40)...)
	time.Sleep(300 * time.Millisecond)
	r.resume(sequencer.Commands)
	for _, m := range alice.SkipTo("35=8 11=39") {
		if strings.Contains(m.Get(58), "THROTTLED") {
			t.Fatal(m)
		}
	}
}
