package book

import (
	"slices"
	"time"
)

// moves follows the prices that have stood within an instrument's HaltWindow. A price stands until the next trade.
type moves struct {
	current     Price // zero if there is none
	lows, highs minima
}

// minima holds the values that can still become a sliding window's least. They rise, and so do their times.
type minima []pastValue

type pastValue struct {
	value Price // negated among the highs
	until Time
}

func (q *minima) add(value Price, until Time) {
	kept := *q
	for len(kept) > 0 && kept[len(kept)-1].value >= value {
		kept = kept[:len(kept)-1]
	}
	if len(kept) == 0 || kept[len(kept)-1].until != until {
		kept = append(kept, pastValue{value, until})
	}
	*q = kept
}

// least drops what ended before since, and returns the least of the rest and current.
func (q *minima) least(since Time, current Price) Price {
	for ; len(*q) > 0; *q = (*q)[1:] {
		if first := (*q)[0]; first.until >= since {
			return min(first.value, current)
		}
	}
	return current
}

func (v *moves) record(price Price, now Time) {
	if v.current != 0 && v.current != price {
		v.lows.add(v.current, now)
		v.highs.add(-v.current, now)
	}
	v.current = price
}

func (v *moves) span(now Time, window time.Duration) span {
	since := now.add(-window)
	return span{v.lows.least(since, v.current), -v.highs.least(since, -v.current)}
}

func (v *moves) clone() moves { return moves{v.current, slices.Clone(v.lows), slices.Clone(v.highs)} }

// span is the lowest and the highest price of a window. The zero value has none.
type span struct{ low, high Price }

// stretch takes in a price, and reports whether it is no more than most from the others.
func (s *span) stretch(price Price, most BasisPoints) bool {
	if s.high == 0 {
		s.low, s.high = price, price
	}
	within := price-s.low <= most.of(s.low) && s.high-price <= most.of(s.high)
	s.low, s.high = min(s.low, price), max(s.high, price)
	return within
}
