package sequencer

import (
	"bufio"
	"encoding/json"
)

// Readers is where a snapshot stands in its shard's streams. It is the snapshot's first line, as JSON.
type Readers struct {
	Commands CommandReader
	Events   EventReader // at or before the book's last event
}

// ReadReaders reads that line, and leaves r at the book.
func ReadReaders(r *bufio.Reader) (Readers, error) {
	var readers Readers
	line, err := r.ReadBytes('\n')
	if err == nil {
		err = json.Unmarshal(line, &readers)
	}
	return readers, err
}
