package crash

import (
	"math/rand/v2"
	"os"
	"regexp"
	"strconv"
	"syscall"
	"testing"
	"time"

	"fixvenue/book"
	"fixvenue/internal/drill/trader"
	"fixvenue/internal/sandbox"
	"fixvenue/sequencer"
)

const seedVariable = "FIXVENUE_SEED"

// alarm is what a process may say before it is killed, and the next one would cover up.
var alarm = regexp.MustCompile(`diverged|damaged|panic:|DATA RACE`)

// fault is a way for a run of the venue to end.
type fault func(r *rig, random *rand.Rand)

func TestKillsLoseAndRepeatNothing(t *testing.T) {
	r := newRig(t, sandbox.Options{Shards: 2, SnapshotEvery: 2000})
	seed := rand.Uint64()
	if text := os.Getenv(seedVariable); text != "" {
		var err error
		seed, err = strconv.ParseUint(text, 10, 64)
		r.must(err)
	}
	t.Logf("%s=%d repeats the choices, though not the timing", seedVariable, seed)
	random := rand.New(rand.NewPCG(seed, 0))

	faults := []fault{
		killUnderLoad, killUnderLoad, killUnderLoad, killUnderLoad, killUnderLoad, killUnderLoad, killUnderLoad, killUnderLoad,
		killDuringResends, killDuringResends, killDuringResends, killDuringStart, killDuringStart, killDuringStart,
		killDuringStop, terminateUnderLoad, terminateUnderLoad,
	}
	random.Shuffle(len(faults), func(i, j int) { faults[i], faults[j] = faults[j], faults[i] })
	traders := r.venue.Traders(seed, time.Second)
	traders[0].Rate, traders[0].Window = 2000, 200
	r.crowd = trader.Gather(r.ctx, traders...)
	for _, inflict := range faults {
		inflict(r, random)
		if output := r.process.Output(); alarm.MatchString(output) {
			t.Fatalf("the venue raised an alarm:\n%s", output)
		}
	}
	r.up()
	r.expectExercise(r.audit())
}

func killUnderLoad(r *rig, random *rand.Rand) {
	r.up()
	r.trade()
	linger(random, 300*time.Millisecond)
	r.must(r.process.Kill())
}

// killDuringResends strikes as the members log on and both sides fill their gaps.
func killDuringResends(r *rig, random *rand.Rand) {
	r.up()
	r.must(r.crowd[random.IntN(len(r.crowd)):][:1].Trade(r.ctx, 1))
	linger(random, 10*time.Millisecond)
	r.must(r.process.Kill())
}

func killDuringStart(r *rig, random *rand.Rand) {
	r.process = r.start()
	linger(random, 400*time.Millisecond)
	r.must(r.process.Kill())
}

func killDuringStop(r *rig, random *rand.Rand) {
	r.up()
	r.trade()
	r.must(r.process.Signal(syscall.SIGTERM))
	linger(random, 5*time.Millisecond)
	_ = r.process.Kill() // it may have been quicker
}

func terminateUnderLoad(r *rig, random *rand.Rand) {
	r.up()
	r.trade()
	linger(random, 100*time.Millisecond)
	r.must(r.process.Terminate(r.ctx))
}

func linger(random *rand.Rand, longest time.Duration) {
	time.Sleep(time.Duration(random.Int64N(int64(longest))))
}

// expectExercise fails a run that passed only because too little happened in it.
func (r *rig) expectExercise(histories []*trader.History, log sequencer.Log) {
	counts := map[string]int{}
	count := func(what string, happened bool) {
		if counts[what] += 0; happened {
			counts[what]++
		}
	}
	var requests, notProcessed, recovered int
	for _, h := range histories {
		requests += len(h.Requests)
		counts["requests resent with 43=Y"] += h.Resent
		counts["whole histories resent to "+h.CompID] = len(h.Rereads)
		for _, c := range h.Connections {
			count("connections lost by "+h.CompID, c.LoggedOn != 0 && !c.LoggedOut)
		}
		for _, request := range h.Requests {
			count("orders repeated with 97=Y", request.PossResend)
		}
		for _, report := range h.Reports {
			count("fills of "+h.CompID, report.Kind == book.Traded)
			count("replaces", report.Kind == book.Replaced)
			count("cancels on disconnect", report.Reason == book.Disconnected)
			if report.Reason == book.NotProcessed {
				notProcessed++
			}
		}
		for _, m := range h.Messages[:h.Rereads[0].From] {
			if m.PossDup && m.Report() {
				recovered++
			}
		}
	}
	for _, stream := range sequencer.Streams(r.venue.Shards) {
		end, err := log.End(r.ctx, stream)
		r.must(err)
		counts["records in "+stream.String()] = int(end)
	}
	// The last two need a kill to land inside a commit, which is common on a real disk but not certain.
	r.Logf("%v; %d requests, %d refused as not processed, %d reports recovered by a resend", counts, requests, notProcessed, recovered)
	for what, n := range counts {
		if n == 0 {
			r.Errorf("the run had no %s", what)
		}
	}
}
