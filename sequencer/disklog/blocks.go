package disklog

import (
	"errors"
	"syscall"
	"unsafe"
)

// blockFile appends to a segment in whole blocks, so that its writes can go past the page cache. The log has a cache
// of its own, and filling the kernel's with pages that are seldom read again costs more than the disk does.
type blockFile struct {
	file
	size   int64  // of the segment
	next   int64  // where the last write ended
	buffer []byte // it starts with the bytes before next in that block
}

// WriteAt must be given the end of what the file holds, since it pads with zeros.
func (b *blockFile) WriteAt(data []byte, position int64) (int, error) {
	block := b.disk.block
	head := int(position % int64(block))
	start, end := position-int64(head), head+len(data)
	padded := b.reserve((end + block - 1) / block * block)
	if b.next == 0 {
		if _, err := b.ReadAt(padded[:head], start); err != nil {
			return 0, err
		}
		b.disk.direct(b.File, true)
	}
	copy(padded[head:], data)
	clear(padded[end:])
	padded = padded[:min(int64(len(padded)), b.size-start)]
	_, err := b.file.WriteAt(padded, start)
	if errors.Is(err, syscall.EINVAL) { // this file system wants direct writes aligned otherwise
		b.disk.direct(b.File, false)
		_, err = b.file.WriteAt(padded, start)
	}
	if err != nil {
		return 0, err
	}
	b.next = position + int64(len(data))
	copy(b.buffer, padded[end-end%block:end])
	return len(data), nil
}

// reserve returns the buffer at a size. Its address is aligned too.
func (b *blockFile) reserve(size int) []byte {
	if block := b.disk.block; size > len(b.buffer) {
		larger := make([]byte, 2*size+block)
		larger = larger[block-int(uintptr(unsafe.Pointer(&larger[0]))%uintptr(block)):]
		copy(larger[:block], b.buffer)
		b.buffer = larger
	}
	return b.buffer[:size]
}
