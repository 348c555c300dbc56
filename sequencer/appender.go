package sequencer

import (
	"context"
	"fmt"
	"math/rand/v2"

	"fixvenue/spec/record"
)

// Appender names and counts the batches that it adds to one stream, and keeps one of them in flight at a time.
type Appender struct {
	log    Log
	stream Stream
	writer record.Writer

	turn    chan struct{} // held while a batch is in flight
	counter uint64
}

// MaxItems is the size of the largest run of items that fits in a batch.
const MaxItems = MaxRecord - record.MaxHeader

// NewAppender returns an appender with a new name.
func NewAppender(log Log, stream Stream) *Appender {
	return &Appender{log: log, stream: stream, writer: record.Writer(rand.Uint64()), turn: make(chan struct{}, 1)}
}

// Writer is the name that the appender's batches carry.
func (a *Appender) Writer() record.Writer { return a.writer }

// Append adds a copy of batch to the stream, and returns the record that it made.
func (a *Appender) Append(ctx context.Context, batch record.Batch) (Record, error) {
	a.turn <- struct{}{}
	defer func() { <-a.turn }()
	a.counter++
	batch.Writer, batch.Counter = a.writer, a.counter
	data := batch.Encode()
	offset, err := a.log.Append(ctx, a.stream, data)
	if err != nil {
		return Record{}, fmt.Errorf("appending to %s: %w", a.stream, err)
	}
	return Record{Offset: offset, Data: data}, nil
}
