package sequencer

import "fixvenue/spec/record"

// Position is what a reader needs in order to start in the middle of the journal and the events. The zero value
// is their start. It is stored as JSON in archives.
type Position struct {
	Journal JournalReader
	Chain   record.Chain  // of the journal
	Events  []EventReader // by shard; a shard that was added later has none
}

// EventsOf returns a reader of a shard's events that is the caller's to move on.
func (p *Position) EventsOf(shard int) EventReader {
	if shard >= len(p.Events) {
		return EventReader{}
	}
	return p.Events[shard].Clone()
}
