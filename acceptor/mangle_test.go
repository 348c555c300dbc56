package acceptor_test

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"fixvenue/internal/admission"
	"fixvenue/internal/fixtest"
	"fixvenue/spec/fix"
	"fixvenue/spec/record"
	"fixvenue/throttle"
)

var (
	mangleSeed   = flag.Uint64("seed", 1, "the seed of the mangled traffic")
	mangleRounds = flag.Int("rounds", 60, "how many connections send mangled traffic, in each dialect")
)

var (
	wholesome = []string{
		"35=D 11=a 54=1 38=10 44=5 59=0 1=ACC 453=1 448=T 802=1 523=S", "35=D 11=b 54=2 38=3 40=1 354=3 355=a|b 50=DESK",
		"35=G 11=c 41=a 54=1 38=5 44=6", "35=F 11=d 41=a 54=1", "35=H 11=a 54=1 790=q", "35=R 131=q", "35=j 372=8 380=0",
		"35=D 43=Y 97=Y 11=a 54=1 38=10 44=5", "35=0", "35=1 112=t", "35=2 7=1 16=0", "35=3 45=1",
	}
	rare      = []string{"35=4 123=Y 43=Y 36=9", "35=4 36=30", "35=5", "35=A 141=Y 789=1 554=" + secret}
	oddTags   = strings.Fields("7 9 10 11 16 34 35 36 38 43 44 49 52 54 95 96 108 122 123 141 212 213 354 355 448 453 1128 0 x")
	oddValues = append(strings.Fields("0 1 2 4 9 -1 Y N A D 1e9 . 999999999999999999 99999999999999999999 8=FIX.4.4 \xff\x00"),
		"", strings.Repeat("9", 300))
)

// mangle spoils a message's fields and gives it a good envelope, or now and then spoils its bytes.
func mangle(r *rand.Rand, message []byte) []byte {
	pick := func(from []string) string { return from[r.IntN(len(from))] }
	fields := strings.Split(string(message), "\x01")
	fields = fields[2 : len(fields)-2]
	switch i := r.IntN(len(fields)); r.IntN(9) {
	case 0:
		fields = slices.Delete(fields, i, i+1)
	case 1:
		fields = append(fields, fields[i])
	case 2, 3:
		fields = slices.Insert(fields, i+1, pick(oddTags)+"="+pick(oddValues))
	case 4, 5, 6:
		tag, _, _ := strings.Cut(fields[i], "=")
		fields[i] = tag + "=" + pick(oddValues)
	case 7:
		return message[:r.IntN(len(message))]
	case 8:
		message[r.IntN(len(message))] = byte(r.Uint32())
		return message
	}
	return fix.Build(string(fix.Get(message, 8)), []byte(strings.Join(fields, "\x01")+"\x01"))
}

func mangledBurst(r *rand.Rand, m *fixtest.Member) (wire []byte) {
	for range 40 {
		from := wholesome
		if r.IntN(30) == 0 {
			from = rare
		}
		seq := m.NextOut
		message := m.Compose(strings.Replace(from[r.IntN(len(from))], "11=", fmt.Sprint("11=", r.IntN(50)), 1))
		if r.IntN(2) == 0 {
			message = mangle(r, message)
		}
		// Mostly, a message that does not use its number up leaves no gap, so that the rest are read.
		if n, err := fix.Frame(message); (n == 0 || err != nil || fixtest.Message(message).Number(34) != seq) && r.IntN(8) > 0 {
			m.NextOut = min(m.NextOut, seq)
		}
		wire = append(wire, message...)
	}
	return wire
}

func TestMangledTrafficGetsValidAnswersAndHarmsNobodyElse(t *testing.T) {
	t.Parallel()
	for _, d := range fix.Dialects {
		t.Run(d.String(), func(t *testing.T) {
			t.Parallel()
			t.Log("seed", *mangleSeed)
			r := rand.New(rand.NewPCG(*mangleSeed, uint64(d)))
			gateway, v := startRig(t, pair("version: "+d.String()))
			gateway.change(t, "session/ALICE/breaker", &admission.Value{Mode: throttle.ForcedClosed}) // so that the book sees it all
			alice, bob := v.Member("ALICE"), loggedOn(v, "BOB")
			for range *mangleRounds {
				alice.LogOn("141=Y")
				burst := mangledBurst(r, alice)
				write(t, alice, burst)
				placeAndCancel(bob)
				_ = alice.CloseWrite() // the venue may have closed first
				var err error
				for err == nil {
					_, err = alice.Read()
				}
				if !errors.Is(err, io.EOF) {
					t.Fatalf("%v\nafter %q", err, bytes.ReplaceAll(burst, []byte{1}, []byte("|")))
				}
				alice.Drop()
			}
			bob.LogOut()

			// None of it may keep the venue from starting, or leave a request unanswered.
			v.Stop()
			v.Start()
			alice.LogOn("141=Y")
			alice.Send("35=5")
			alice.SkipTo("35=5")
			alice.ExpectClose()
			expectOneAnswerEach(t, v.Journal()["ALICE"])
		})
	}
}

// expectOneAnswerEach counts as an answer any report but a fill or the cancel of what could not trade.
func expectOneAnswerEach(t *testing.T, entries []record.Entry) {
	t.Helper()
	taken, answers := 0, 0
	for _, e := range entries {
		msg := fixtest.Message(e.Data)
		unasked := msg.Number(32) > 0 || strings.HasPrefix(msg.Get(58), "NO_LIQUIDITY")
		if e.Kind == record.Taken {
			taken++
		} else if e.Kind == record.Sent && (msg.Get(35) == "8" || msg.Get(35) == "9") && !unasked {
			answers++
		}
	}
	if taken == 0 || answers != taken {
		t.Errorf("%d requests were taken, and %d answered", taken, answers)
	}
}
