package store

import "testing"

// Shrink makes blocks and pages small for the length of a test.
func Shrink(t testing.TB) {
	bytes, blocks := blockBytes, pageBlocks
	blockBytes, pageBlocks = 8<<10, 4
	t.Cleanup(func() { blockBytes, pageBlocks = bytes, blocks })
}
