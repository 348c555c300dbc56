package acceptor_test

import (
	"fmt"
	"testing"
	"time"

	"fixvenue/internal/fixtest"
	"fixvenue/sequencer"
	"fixvenue/spec/record"
)

func TestABurstBeyondTheInFlightLimitIsSlowed(t *testing.T) {
	t.Parallel()
	const limit, orders = 5, 500
	v := fixtest.Start(t, pair(fmt.Sprintf("throttle: {in_flight: %d, %s}", limit, unthrottled)))
	alice := loggedOn(v, "ALICE")
	alice.Send(repeat("35=D 11=%d 54=1 38=1 44=1", 0, orders)...)
	for range orders {
		alice.Expect("35=8")
	}
	alice.LogOut()

	taken, inFlight, most := map[string]bool{}, 0, 0
	for _, e := range v.Journal()["ALICE"] {
		if id := fixtest.Message(e.Data).Get(11); e.Kind == record.Taken {
			taken[id] = true
			inFlight++
		} else if taken[id] {
			inFlight--
		}
		most = max(most, inFlight)
	}
	// The edge does not count the one message that has left its queue and is not yet taken.
	if most < limit || most > limit+1 {
		t.Errorf("up to %d requests were in flight, with a limit of %d", most, limit)
	}
}

func TestAMemberThatTheVenueIsNotReadingIsNotDroppedAsSilent(t *testing.T) {
	t.Parallel()
	var r rig
	v := fixtest.New(t, pair("throttle: {in_flight: 1, "+unthrottled+"}"))
	v.Run = r.run
	v.Start()
	alice := v.Member("ALICE")
	r.stall(sequencer.Commands)
	// Possible resends are never turned away, and these are more than may wait for a shard.
	alice.Send(append([]string{"35=A 108=1"}, repeat("35=D 97=Y 11=%d 54=1 38=1 44=1", 0, 10_100)...)...)
	alice.Expect("35=A")
	time.Sleep(5 * time.Second) // twice what a silent member is given
	r.resume(sequencer.Commands)
	alice.SkipTo("35=8 11=0 150=0")
	alice.Drop()
}
