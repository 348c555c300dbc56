package columns

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
)

// A run of numbers is stored as a mode, a common factor, and then a zigzag varint for each: what is left of it,
// over the factor, once the mode's guess is taken off.
const (
	fromZero = iota
	fromLast
	fromLane // the same session's last
	modes
)

// history is what the guesses are made from.
type history []int64

func (h *history) guess(mode uint64, lane int) *int64 {
	if mode != fromLane {
		lane = 0
	}
	if lane >= len(*h) {
		*h = append(*h, make(history, lane+1-len(*h))...)
	}
	return &(*h)[lane]
}

type numbersOut struct {
	values []laned
}

type laned struct {
	value int64
	lane  int
}

func (n *numbersOut) add(value int64, lane int) {
	n.values = append(n.values, laned{value, lane})
}

// spare returns the room that the values had, unless they used little of it.
func (n *numbersOut) spare() []laned {
	if cap(n.values) > 4*len(n.values) {
		return nil
	}
	return n.values[:0]
}

func (n *numbersOut) encode() []byte {
	if len(n.values) == 0 {
		return nil
	}
	factor := int64(1e8)
	for _, v := range n.values {
		for factor > 1 && v.value%factor != 0 {
			factor /= 10
		}
	}
	const sample = 512
	var costs [modes]int
	for mode := range costs {
		costs[mode] = cost(n.residues(uint64(mode), factor, min(sample, len(n.values))))
	}
	mode := uint64(slices.Index(costs[:], slices.Min(costs[:])))
	return append(binary.AppendUvarint([]byte{byte(mode)}, uint64(factor)), n.residues(mode, factor, len(n.values))...)
}

func (n *numbersOut) residues(mode uint64, factor int64, count int) []byte {
	var h history
	out := make([]byte, 0, count*2)
	for _, v := range n.values[:count] {
		value := v.value
		if factor > 1 {
			value /= factor
		}
		guess := h.guess(mode, v.lane)
		if out = binary.AppendVarint(out, value-*guess); mode != fromZero {
			*guess = value
		}
	}
	return out
}

// cost is about how many bits an entropy coder needs.
func cost(data []byte) (total int) {
	var counts [256]int
	for _, b := range data {
		counts[b]++
	}
	for _, count := range counts {
		if count > 0 {
			total += count * bits.Len(uint(len(data)*len(data)/(count*count)))
		}
	}
	return total
}

type numbersIn struct {
	mode   uint64
	factor int64
	data   []byte
	at     int // an index, since moving a slice on costs a write barrier
	history
}

func (n *numbersIn) open(data []byte) {
	if len(data) > 0 {
		factor, size := binary.Uvarint(data[1:])
		n.mode, n.factor, n.data = uint64(data[0]), int64(factor), data[1+max(size, 0):]
	}
}

// next panics past the end, as every read of a malformed block does.
func (n *numbersIn) next(lane int) int64 {
	raw := uint64(n.data[n.at])
	if n.at++; raw >= 0x80 {
		rest, size := protowire.ConsumeVarint(n.data[n.at:])
		raw, n.at = raw&0x7f|rest<<7, n.at+max(size, 0)
	}
	value := protowire.DecodeZigZag(raw)
	if n.mode != fromZero {
		guess := n.guess(n.mode, lane)
		*guess += value
		value = *guess
	}
	return value * n.factor
}
