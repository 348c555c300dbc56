package acceptor_test

import (
	"strings"
	"testing"
	"time"

	"fixvenue/internal/fixtest"
	"fixvenue/sequencer"
	"fixvenue/spec/fix"
)

func TestAnOrderThatMaskingLengthensIsRecovered(t *testing.T) {
	t.Parallel()
	r, v := startRig(t, pair(""))
	alice := loggedOn(v, "ALICE")
	r.stall(sequencer.Commands)
	alice.Send("35=D 11=big 54=1 38=1 44=1 58=" + strings.Repeat("x", 65200) + strings.Repeat(" 925=x", 30))
	alice.ExpectSilence()
	r.crash()
	alice.Drop()
	v.Stop()
	v.Start()
	alice.LogOn("")
	alice.Expect("35=8 11=big 55=X 150=8 58~NOT_PROCESSED")
}

func TestAResendOfAnOrderThatGotARejectDoesNotTrade(t *testing.T) {
	t.Parallel()
	alice := loggedOn(fixtest.Start(t, pair("")), "ALICE")
	alice.Send("35=D 11=a 54=1 38=1 44=1 52=" + fixtest.Timestamp(time.Now().Add(-time.Hour)))
	alice.Expect("35=3 373=10")
	alice.Expect("35=5")
	alice.ExpectClose()
	alice.LogOn("")
	alice.Send("35=D 97=Y 11=a 54=1 38=1 44=1")
	alice.Expect("35=8 11=a 150=8 58~NOT_PROCESSED")
}

func TestTheOrdersOfARemovedSessionAreCanceled(t *testing.T) {
	t.Parallel()
	v := fixtest.Start(t, pair(""))
	alice := loggedOn(v, "ALICE")
	alice.Send("35=D 11=a 54=2 38=1 44=1 59=1")
	alice.Expect("35=8 150=0")
	alice.LogOut()
	v.Stop()
	v.Config.Sessions = v.Config.Sessions[:1]
	v.Start()
	bob := loggedOn(v, "BOB")
	bob.Send("35=D 11=b 54=1 38=1 44=1 59=3")
	bob.Expect("35=8 150=0")
	bob.Expect("35=8 150=4 14=0")
}

func TestAChangeOfDialectNeedsAReset(t *testing.T) {
	t.Parallel()
	v := fixtest.Start(t, pair(""))
	loggedOn(v, "ALICE").LogOut()
	v.Stop()
	v.Config.Sessions[1].Version = fix.FIX42
	v.Start()
	refused := v.Member("ALICE")
	refused.Send("35=A")
	refused.Expect(`35=5 58~"FIX version has changed"`)
	alice := v.Member("ALICE")
	alice.LogOn("141=Y")
	alice.LogOut()
	alice.LogOn("")
	placeAndCancel(alice)
}

func TestAStrangerCostsTheJournalLittle(t *testing.T) {
	t.Parallel()
	v := fixtest.Start(t, pair(""))
	stranger := v.Member("NOBODY")
	stranger.Send("35=A 58=" + strings.Repeat("x", 60_000))
	stranger.Expect("35=5")
	if kept := v.Journal()["NOBODY"][0].Data; len(kept) > 1100 || !strings.HasSuffix(string(kept), " bytes)") {
		t.Errorf("the journal has %d bytes of it", len(kept))
	}
}
