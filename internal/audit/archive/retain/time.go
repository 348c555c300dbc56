package retain

import (
	"fixvenue/book"
	"fixvenue/sequencer"
	"fixvenue/spec/record"
)

// timeOf returns the earliest time at which one of a record's items begins, or the first that is before enough.
// It is zero if there is none. What is malformed is for the stream's reader to report.
func timeOf(topic sequencer.Topic, rec sequencer.Record, enough book.Time) (earliest book.Time) {
	batch, _ := record.DecodeBatch(rec.Data)
	for len(batch.Items) > 0 && (earliest == 0 || earliest >= enough) {
		item, err := batch.Items.Next()
		if err != nil {
			break
		}
		if t := timeOfItem(topic, item); t != 0 && (earliest == 0 || t < earliest) {
			earliest = t
		}
	}
	return earliest
}

func timeOfItem(topic sequencer.Topic, item []byte) book.Time {
	switch topic {
	case sequencer.Commands:
		var cmd book.Command
		_ = record.DecodeCommand(item, &cmd)
		return cmd.Time
	case sequencer.Events:
		var ev book.Event
		_ = record.DecodeEvent(item, &ev)
		return ev.Time
	}
	var section record.Section
	_ = record.DecodeSection(item, &section)
	entry, _ := section.Entries.Next()
	return entry.Time
}
