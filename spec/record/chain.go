package record

import "crypto/sha256"

// Chain vouches for the first records of a stream. The zero value has seen none.
type Chain struct {
	Seen uint64
	Link [sha256.Size]byte
}

// Add extends the chain by the stream's next record, whether or not that record counts.
func (c *Chain) Add(data []byte) {
	h := sha256.New()
	h.Write(c.Link[:])
	h.Write(data)
	h.Sum(c.Link[:0])
	c.Seen++
}
