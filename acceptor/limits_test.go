package acceptor_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"fixvenue/internal/fixtest"
	"fixvenue/spec/fix"
	"fixvenue/spec/record"
)

func write(t *testing.T, m *fixtest.Member, data []byte) {
	t.Helper()
	if err := m.Write(data); err != nil {
		t.Fatal(err)
	}
}

// sized composes a message of just so many bytes.
func sized(m *fixtest.Member, fields string, size int) []byte {
	const trial = 20_000 // for a BodyLength of as many digits
	overhead := len(m.Compose(fmt.Sprintf("%s 34=%d 58=%s", fields, m.NextOut, strings.Repeat("x", trial)))) - trial
	return m.Compose(fields + " 58=" + strings.Repeat("x", size-overhead))
}

func TestAMessageMayHave64KiBAndNoMore(t *testing.T) {
	t.Parallel()
	v := fixtest.Start(t, pair(""))
	alice := loggedOn(v, "ALICE")
	for piece := range slices.Chunk(sized(alice, "35=D 11=a 54=1 38=1 44=1", fix.MaxMessage), 7) {
		write(t, alice, piece)
	}
	alice.Expect("35=8 11=a 150=0")
	write(t, alice, sized(alice, "35=D 11=b 54=1 38=1 44=1", fix.MaxMessage+1))
	alice.Expect(`35=5 58~"larger than 64 KiB"`)
	alice.ExpectClose()
}

func TestAnEndlessMessageBeforeLogonIsCutOff(t *testing.T) {
	t.Parallel()
	v := fixtest.Start(t, pair(""))
	eve := v.Member("EVE")
	eve.Connect()
	write(t, eve, append([]byte("8=FIX.4.4\x019=5\x01"), bytes.Repeat([]byte("x"), 2*fix.MaxMessage)...))
	eve.ExpectClose()
	entries := v.Journal()[""]
	if len(entries) != 2 || len(entries[0].Data) > 1100 || indexEntry(entries, record.Refused, `"64 KiB"`) != 1 {
		t.Errorf("the journal has %d entries, want the first KiB and the refusal", len(entries))
	}
}

func TestTrickledBytesDoNotExtendTheTimeToLogOn(t *testing.T) {
	t.Parallel()
	v := fixtest.Start(t, "fix: {logon_timeout: 200ms}"+pair(""))
	eve := v.Member("EVE")
	eve.Connect()
	write(t, eve, []byte("8=FIX.4.4\x019=60000\x01"))
	fixtest.Eventually(t, "the connection to close", func() bool { return eve.Write([]byte("x")) != nil })
	v.AwaitLog("no Logon within 200ms")
}

func TestAHundredGarbledMessagesInARowEndTheConnection(t *testing.T) {
	t.Parallel()
	alice := loggedOn(fixtest.Start(t, pair("")), "ALICE")
	alice.Send(repeat("35=0 34=%d 10=999", 0, 99)...)
	alice.ExpectSilence()
	alice.Send(repeat("35=0 34=%d 10=999", 0, 100)...)
	alice.Expect(`35=5 58~"100 garbled messages in a row"`)
	alice.ExpectClose()
}

func TestAGarbledPasswordIsMaskedHoweverItIsCutUp(t *testing.T) {
	t.Parallel()
	v := fixtest.Start(t, pair(""))
	alice := loggedOn(v, "ALICE")
	garbled := alice.Compose("35=A 34=9 !9 554=" + secret)
	cut := bytes.Index(garbled, []byte("open-sesame"))
	// The Heartbeat shows that the venue has read the first part.
	write(t, alice, append(alice.Compose("35=1 112=first"), garbled[:cut]...))
	alice.Expect("35=0 112=first")
	write(t, alice, garbled[cut:])
	alice.LogOut()
	v.ExpectNoTrace("open-sesame")
}

func TestMessagesAheadOfAGapAreBounded(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		padding string
		kept    int
	}{
		"in number": {"x", 10_000},
		"in bytes":  {strings.Repeat("x", 60_000), 140},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			alice := loggedOn(fixtest.Start(t, pair("")), "ALICE")
			alice.NextOut++
			ahead := fmt.Sprintf("35=0 5001=%s", c.padding)
			alice.Send(slices.Repeat([]string{ahead}, c.kept-1)...)
			alice.Expect("35=2 7=2")
			alice.Send("35=2 7=1 16=1")
			alice.Expect("35=4 34=1")
			alice.Send(ahead, ahead)
			alice.Expect(`35=5 58~"too many messages ahead of the gap at MsgSeqNum 2"`)
			alice.ExpectClose()
		})
	}
}
