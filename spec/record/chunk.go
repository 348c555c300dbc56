package record

// Chunk is a piece of a snapshot or a checkpoint.
type Chunk struct {
	Index uint64
	Start int64 // the offset of the piece with index 0
	Last  bool
	Hash  uint64 // of all the data up to and including this piece
	Data  []byte
}

// AppendChunk adds c to a run of items.
func AppendChunk(dst Items, c *Chunk) Items {
	dst, start := begin(dst, itemsField)
	dst = putInt(dst, 1, c.Index)
	dst = putInt(dst, 2, c.Start)
	dst = putBool(dst, 3, c.Last)
	dst = putFixed(dst, 4, c.Hash)
	return end(putBytes(dst, 5, c.Data), start)
}

// DecodeChunk reads an item.
func DecodeChunk(item []byte) (Chunk, error) {
	var c Chunk
	f := fields{rest: item}
	for f.next() {
		switch f.num {
		case 1:
			c.Index = f.value
		case 2:
			c.Start = int64(f.value)
		case 3:
			c.Last = f.value != 0
		case 4:
			c.Hash = f.value
		case 5:
			c.Data = f.bytes
		}
	}
	return c, f.err
}
