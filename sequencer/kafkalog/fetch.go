package kafkalog

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/segmentio/kafka-go"

	"fixvenue/sequencer"
)

const (
	longPoll = time.Second

	// maxFetch bounds memory: kafka-go decodes each record batch, however small, into a 64 KiB page, so a fetch
	// can take a thousand times its size. A larger batch still comes whole.
	maxFetch = 128 << 10
	// maxBulkyFetch follows a fetch whose records averaged bulkyRecord or more. They waste little of their pages,
	// and a node that is catching up would otherwise spend a round trip on every few.
	maxBulkyFetch = 512 << 10
	bulkyRecord   = 4 << 10
)

func (p *partition) fetch(ctx context.Context, from sequencer.Offset, limit int) ([]sequencer.Record, error) {
	if from < 0 { // kafka-go would take -1 and -2 to mean the last and the first offset
		return nil, refuse("offset %d is negative", from)
	}
	most := maxFetch
	if p.bulky.Load() {
		most = maxBulkyFetch
	}
	res, err := p.client.Fetch(ctx, &kafka.FetchRequest{
		Topic: p.topic, Partition: p.index, Offset: int64(from),
		MinBytes: 1, // at zero the broker would not wait
		MaxBytes: int64(min(max(limit, 1), most)), MaxWait: longPoll,
	})
	switch {
	case err != nil:
		return nil, err
	case errors.Is(res.Error, kafka.OffsetOutOfRange):
		return nil, p.outOfRange(ctx, from)
	case res.Error != nil:
		return nil, res.Error
	}

	var (
		records []sequencer.Record
		size    int
	)
	for {
		fetched, err := res.Records.ReadRecord()
		if errors.Is(err, io.EOF) {
			p.bulky.Store(size > len(records)*bulkyRecord)
			return records, nil
		}
		if err != nil {
			return nil, err
		}
		// A batch comes whole, so it may start before the offset that was asked for.
		if offset := sequencer.Offset(fetched.Offset); offset >= from && (size < limit || len(records) == 0) {
			data, err := kafka.ReadAll(fetched.Value)
			if err != nil {
				return nil, err
			}
			records, size = append(records, sequencer.Record{Offset: offset, Data: data}), size+len(data)
		}
		if fetched.Value != nil {
			_ = fetched.Value.Close() // it only returns the page to its pool
		}
	}
}
