package archive

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"fixvenue/sequencer"
)

// Check reads every byte of the file. If live is not nil, each record that it still has must be the same in both.
// progress is told how many more bytes are done.
func (f *File) Check(ctx context.Context, live sequencer.Log, progress func(bytes int)) error {
	_, startErr := f.StartState()
	if _, err := f.EndState(); startErr != nil || err != nil {
		return errors.Join(startErr, err)
	}
	for _, s := range f.Streams {
		blocks, err := decode[[]block](f, s.Table)
		if err != nil {
			return err
		}
		if len(blocks) > 0 && blocks[len(blocks)-1].To > s.To { // comparing would wait for records that the live log never gets
			return f.damage("its table of %s runs past offset %d, where its manifest says that ends", s.Stream(), s.To)
		}
		first, err := f.firstLive(ctx, live, &s)
		for i := 0; i < len(blocks) && err == nil; i++ {
			if blocks[i].To <= first {
				_, err = f.read(blocks[i].Part)
			} else {
				err = f.compare(ctx, live, s.Stream(), blocks[i], first)
			}
			progress(blocks[i].Part.Size)
			err = errors.Join(err, ctx.Err())
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (f *File) firstLive(ctx context.Context, live sequencer.Log, s *Stretch) (sequencer.Offset, error) {
	if live == nil {
		return sequencer.Forever, nil
	}
	end, err := live.End(ctx, s.Stream())
	if err != nil {
		return 0, err
	}
	if end < s.To {
		reason := fmt.Sprintf("it has %s up to offset %d, but the live log ends at %d: that has been cut, or is another venue's", s.Stream(), s.To, end)
		return 0, &DamageError{File: f.Path, Reason: reason, lost: true}
	}
	return sequencer.First(ctx, live, s.Stream())
}

func (f *File) compare(ctx context.Context, live sequencer.Log, stream sequencer.Stream, b block, first sequencer.Offset) error {
	sealed, err := f.unpack(stream.Topic, b)
	if err != nil {
		return err
	}
	for sealed[0].Offset < first {
		sealed = sealed[1:]
	}
	return sequencer.Follow(ctx, live, stream, sealed[0].Offset, b.To, func(rec sequencer.Record) error {
		if rec.Offset != sealed[0].Offset || !bytes.Equal(rec.Data, sealed[0].Data) {
			return f.damage("what it has of %s at offset %d is not what the live log has: that has been changed, or is another venue's", stream, sealed[0].Offset)
		}
		sealed = sealed[1:]
		return nil
	})
}
