package acceptor_test

import (
	"fmt"
	"testing"
	"time"

	"fixvenue/internal/admission"
	"fixvenue/internal/fixtest"
	"fixvenue/sequencer"
	"fixvenue/spec/record"
	"fixvenue/throttle"
)

func TestTimestampsAreTakenInAnyPrecisionAndSentInTheSessions(t *testing.T) {
	t.Parallel()
	const seconds = "20060102-15:04:05"
	for setting, decimals := range map[string]string{
		"": ".000", "timestamps: seconds": "", "timestamps: micros": ".000000", "timestamps: nanos": ".000000000",
	} {
		t.Run(setting, func(t *testing.T) {
			t.Parallel()
			alice := fixtest.Start(t, pair(setting)).Member("ALICE")
			alice.LogOn("52=" + time.Now().UTC().Format(seconds+decimals))
			for i, own := range []string{"", ".000", ".000000", ".000000000"} {
				alice.Send(fmt.Sprintf("35=D 11=%d 54=1 38=1 44=1 52=%[2]s 60=%[2]s", i, time.Now().UTC().Format(seconds+own)))
				if report := alice.Expect("35=8 150=0"); len(report.Get(60)) != len(seconds+decimals) {
					t.Errorf("TransactTime of %s", report)
				}
			}
			alice.Resend(1, 2)
			alice.LogOut()
			for _, msg := range alice.Received {
				if len(msg.Get(52)) != len(seconds+decimals) {
					t.Errorf("SendingTime of %s", msg)
				}
			}
		})
	}
}

func TestASilentMemberIsTestedThenDroppedAndItsOrdersCanceled(t *testing.T) {
	t.Parallel()
	v := fixtest.Start(t, pair("cancel_on_disconnect: true"))
	alice := v.Member("ALICE")
	alice.Send("35=A 108=1", "35=D 11=a 54=1 38=1 44=1")
	alice.Expect("35=A 108=1")
	alice.SkipTo("35=8")
	alice.SkipTo("35=1")
	alice.ExpectClose()
	alice.LogOn("")
	alice.Expect("35=8 11=a 150=4 58~DISCONNECTED")
	alice.LogOut()
	if indexEntry(v.Journal()["ALICE"], record.Disconnected, `"did not answer a TestRequest"`) < 0 {
		t.Error("the journal does not say why")
	}
}

// QuickFIX/Go looks at the age of a message that it has kept only if it is waiting for the answer to a TestRequest.
func TestAnOrderThatGoesStaleAheadOfAGapIsNotBothRejectedAndAskedForAgain(t *testing.T) {
	t.Parallel()
	alice := fixtest.Start(t, pair("")).Member("ALICE")
	alice.Send("35=A 108=2", "35=0 34=3", "35=D 34=4 11=a 54=1 38=1 44=1 52="+fixtest.Timestamp(time.Now().Add(-time.Hour)))
	alice.Expect("35=A")
	alice.Expect("35=2 7=2")
	alice.SkipTo("35=1")
	alice.Send("35=4 43=Y 123=Y 36=3")
	alice.Expect("35=5 58~SendingTime")
	alice.ExpectClose()
	alice.NextOut = 5
	alice.LogOn("")
	alice.Expect("35=2 7=4")
	alice.Drop()
}

// The member's clock is nearly two minutes slow, so that a few seconds behind a resend take its messages past the limit.
func TestAMessageThatTheVenueKeptWaitingIsNotBlamedOnTheMembersClock(t *testing.T) {
	t.Parallel()
	r, v := startRig(t, pair(""))
	r.change(t, "shard/0/breaker", &admission.Value{Mode: throttle.ForcedClosed})
	alice := loggedOn(v, "ALICE")
	alice.Send("35=D 11=a 54=1 38=1 44=1")
	alice.Expect("35=8 11=a 150=0")
	r.stall(sequencer.Journal)
	slow := " 52=" + fixtest.Timestamp(time.Now().Add(-116*time.Second))
	alice.Send("35=1 112=held", "35=2 7=3 16=3", "35=0"+slow, "35=D 11=b 54=1 38=1 44=1"+slow, "35=D 11=c 54=1 38=1 44=1"+slow, "35=F 11=d 41=a 54=1"+slow)
	time.Sleep(5 * time.Second)
	r.resume(sequencer.Journal)
	alice.Expect("35=0 112=held")
	alice.Expect("35=4 34=3")
	alice.Expect("35=8 11=b 150=8 58~NOT_PROCESSED")
	alice.Expect("35=8 11=c 150=8 58~NOT_PROCESSED")
	alice.Expect("35=8 11=d 150=4")
	placeAndCancel(alice)
	alice.Send("35=0 52=" + fixtest.Timestamp(time.Now().Add(-10*time.Minute)))
	alice.Expect("35=3 373=10")
	alice.Expect("35=5")
	alice.ExpectClose()
}
