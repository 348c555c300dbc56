package columns

import (
	"testing"

	"fixvenue/internal/audit/store/storetest"
	"fixvenue/sequencer"
	"fixvenue/spec/fix"
	"fixvenue/spec/record"
)

// Any bytes come back as they were, as a record or as FIX text. As a block's columns, they are an error, or else
// records of the promised size.
func FuzzBlocks(f *testing.F) {
	for _, body := range []string{
		"35=D\x0111=007\x0141=1234567890123456789012\x0137=\x018=x\x01", "035=D\x01", "35\x01", "=\x01", "99999=x\x01", "12", "95=3\x0196=a\x01b\x01",
		"52=20260302-23:59:60\x0160=20260302-14:30:00.\x01122=19691231-23:59:59.5\x01", "52=20260302-14:30:00.123456789012\x0160=99991231-00:00:00.1\x01",
		"52=20260302-14:30:00\x0160=20260302-14:30:00.1x\x01122=21991231-14:30:00.000000001\x01",
	} {
		f.Add([]byte(body), uint8(0), -5)
	}
	log, _ := generate(f, storetest.Plan{Messages: 6, Sessions: 1, Burst: 1})
	for i, topic := range topics {
		records := log.Records(sequencer.Stream{Topic: topic})
		f.Add(records[len(records)-1].Data, uint8(i), 0)
		f.Add(partsOf(f, topic, records), uint8(i), sizeOf(records))
	}
	p := new(Packer)
	f.Fuzz(func(t *testing.T, data []byte, which uint8, number int) {
		topic := topics[int(which)%len(topics)]
		if records, err := unpackParts(topic, data, number); err == nil {
			if sizeOf(records) != number || number > MaxBlock {
				t.Fatalf("a block of %d bytes gave %d", number, sizeOf(records))
			}
			roundTrip(t, p, topic, records)
			return
		}
		entry := record.Entry{Kind: record.Sent, Time: 1772461800e9, Data: append(fix.Build("FIX.4.4", data), data...)}
		batch := record.Batch{Items: record.AppendSection(nil, &record.Section{Entries: record.AppendEntry(nil, &entry)})}
		roundTrip(t, p, topic, []sequencer.Record{{Offset: sequencer.Offset(number), Data: batch.Encode()}, {Data: data}})
	})
}
