package columns

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"

	"fixvenue/internal/audit/store/storetest"
	"fixvenue/internal/must"
	"fixvenue/internal/simlog"
	"fixvenue/sequencer"
)

var topics = []sequencer.Topic{sequencer.Journal, sequencer.Commands, sequencer.Events}

func generate(t testing.TB, plan storetest.Plan) (*simlog.Log, *storetest.History) {
	log := simlog.New()
	h, err := storetest.Append(t.Context(), log, plan)
	if err != nil {
		t.Fatal(err)
	}
	return log, h
}

func sizeOf(records []sequencer.Record) (size int) {
	for _, rec := range records {
		size += len(rec.Data)
	}
	return size
}

func roundTrip(t testing.TB, p *Packer, topic sequencer.Topic, records []sequencer.Record) []byte {
	t.Helper()
	block, err := p.Pack(topic, records)
	if err != nil {
		t.Fatal(err)
	}
	got, err := Unpack(topic, block, sizeOf(records))
	if same := func(a, b sequencer.Record) bool { return a.Offset == b.Offset && bytes.Equal(a.Data, b.Data) }; err != nil || !slices.EqualFunc(got, records, same) {
		t.Fatalf("%d records of %s came back otherwise: %v", len(records), topic, err)
	}
	return block
}

func partsOf(t testing.TB, topic sequencer.Topic, records []sequencer.Record) []byte {
	return must.Get(must.Get(decoder()).DecodeAll(roundTrip(t, new(Packer), topic, records), nil))
}

func TestBusyAndQuietHistoriesPackToAFifthOfTheirText(t *testing.T) {
	for _, burst := range []int{1, 64} {
		log, h := generate(t, storetest.Plan{Messages: 6000, Burst: burst})
		packed := 0
		for _, topic := range topics {
			size := len(roundTrip(t, new(Packer), topic, log.Records(sequencer.Stream{Topic: topic})))
			t.Logf("bursts of %d, %s: %.1f bytes a message", burst, topic, float64(size)/float64(h.Messages))
			packed += size
		}
		if ratio := float64(h.Text) / float64(packed); ratio < 5 {
			t.Errorf("with bursts of %d, the ratio is %.1f", burst, ratio)
		}
	}
}

func TestMangledRecordsComeBackAsTheyWere(t *testing.T) {
	log, _ := generate(t, storetest.Plan{Messages: 200, Burst: 2})
	random, p := rand.New(rand.NewPCG(1, 1)), new(Packer)
	for range 50 {
		for _, topic := range topics {
			records := slices.Clone(log.Records(sequencer.Stream{Topic: topic}))
			for i := range records {
				if data := slices.Clone(records[i].Data); random.IntN(3) == 0 {
					data[random.IntN(len(data))] = byte(random.IntN(256))
					records[i].Data = data
				}
			}
			roundTrip(t, p, topic, records)
		}
	}
}

func TestAMalformedBlockIsAnError(t *testing.T) {
	log, _ := generate(t, storetest.Plan{Messages: 50})
	records := log.Records(sequencer.Stream{Topic: sequencer.Journal})
	parts := partsOf(t, sequencer.Journal, records)
	if _, err := unpackParts(sequencer.Journal, parts, sizeOf(records)-1); err == nil {
		t.Error("a block passed for one of another size")
	}
	for size := 0; size < len(parts); size += 37 {
		if _, err := unpackParts(sequencer.Journal, parts[:size], sizeOf(records)); err == nil {
			t.Fatalf("the first %d of %d bytes passed for a block", size, len(parts))
		}
	}
}

func BenchmarkJournal(b *testing.B) {
	log, h := generate(b, storetest.Plan{Messages: 4000})
	records, p := log.Records(sequencer.Stream{Topic: sequencer.Journal}), new(Packer)
	block := roundTrip(b, p, sequencer.Journal, records)
	for name, run := range map[string]func(){
		"pack":   func() { _, _ = p.Pack(sequencer.Journal, records) },
		"unpack": func() { _, _ = Unpack(sequencer.Journal, block, sizeOf(records)) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				run()
			}
			b.ReportMetric(float64(h.Messages*b.N)/b.Elapsed().Seconds(), "msgs/s")
		})
	}
}
