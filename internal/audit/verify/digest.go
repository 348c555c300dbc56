package verify

import (
	"context"
	"encoding/hex"
	"fmt"
	"io"
	"strconv"
	"strings"

	"fixvenue/internal/audit/store"
	"fixvenue/sequencer"
	"fixvenue/session"
	"fixvenue/spec/record"
)

// Digest stands for the journal's first records. Its text is their number, a colon, and their link in hexadecimal.
type Digest record.Chain

func (d Digest) String() string { return fmt.Sprintf("%d:%x", d.Seen, d.Link) }

// MarshalText returns the digest's text.
func (d Digest) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText reads a digest's text.
func (d *Digest) UnmarshalText(text []byte) error {
	count, digits, _ := strings.Cut(string(text), ":")
	seen, err := strconv.ParseUint(count, 10, 64)
	link, _ := hex.DecodeString(digits)
	if err != nil || len(link) != len(d.Link) || len(digits) != 2*len(link) {
		return fmt.Errorf("%.100q is not a digest: fixvenue audit digest prints one, as a number, a colon and 64 hexadecimal digits", text)
	}
	d.Seen = seen
	copy(d.Link[:], link)
	return nil
}

// Head returns the digest of the whole journal. It starts from the latest checkpoint, so it takes no longer as the
// journal grows.
func Head(ctx context.Context, s *store.Store) (Digest, error) {
	from, err := s.Origin(ctx)
	if err != nil {
		return Digest{}, err
	}
	_, err = s.Shelf(sequencer.Checkpoints, 0).Load(ctx, func(r io.Reader) error {
		saved, err := session.ReadPosition(r)
		if err == nil {
			from = saved
		}
		return err
	})
	if err != nil {
		return Digest{}, err
	}
	chain := from.Chain
	err = sequencer.CatchUp(ctx, s, store.Journal, from.Journal.Next, func(rec sequencer.Record) error {
		chain.Add(rec.Data)
		return nil
	})
	return Digest(chain), err
}
