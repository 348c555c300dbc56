package store

import (
	"encoding/binary"
	"math/bits"
)

var le = binary.LittleEndian

const soh = 1

// eachID calls visit with every ClOrdID (11), OrderID (37) and OrigClOrdID (41) in FIX text, well formed or not.
// Indexing spends most of its time here, so it looks for the ends of fields eight bytes at a time.
func eachID(text []byte, visit func(id []byte)) {
	const ones, highs = 0x0101010101010101, 0x7f7f7f7f7f7f7f7f
	value := -1
	for at := 0; at < len(text); at += 8 {
		var word uint64
		if at+8 <= len(text) {
			word = le.Uint64(text[at:])
		} else {
			var last [8]byte
			copy(last[:], text[at:])
			word = le.Uint64(last[:])
		}
		word ^= soh * ones
		for ends := ^(word&highs + highs | word | highs); ends != 0; ends &= ends - 1 {
			end := at + bits.TrailingZeros64(ends)/8
			if value >= 0 {
				visit(text[value:end])
				value = -1
			}
			if end+4 <= len(text) {
				switch le.Uint32(text[end:]) >> 8 {
				case '1' | '1'<<8 | '='<<16, '3' | '7'<<8 | '='<<16, '4' | '1'<<8 | '='<<16:
					value = end + 4
				}
			}
		}
	}
	if value >= 0 {
		visit(text[value:])
	}
}
