package throttle

import (
	"math"
	"time"
)

// window cuts each second of the clock into cells, and counts a request until a second after its cell began.
// With one cell it is a fixed window.
type window struct {
	limit, total int
	cells        []cell // a ring of those that hold a request, so that no decision scans empty ones
	oldest, held int
	newest       *cell
	newestEnds   Time
}

type cell struct {
	expires Time
	count   int
}

func newWindow(limit, cells int) *window {
	return &window{limit: limit, cells: make([]cell, cells)}
}

func (w *window) wait(now Time) time.Duration {
	w.expire(now)
	if w.total < w.limit {
		return 0
	}
	return time.Duration(w.cells[w.oldest].expires - now)
}

func (w *window) take(now Time) time.Duration {
	w.add(now, 1)
	return 0
}

func (w *window) spent(now Time) float64 {
	w.expire(now)
	return float64(w.total) / float64(w.limit)
}

func (w *window) spend(now Time, part float64) {
	w.expire(now)
	if more := int(math.Round(part*float64(w.limit))) - w.total; more > 0 {
		w.add(now, more)
	}
}

func (w *window) expire(now Time) {
	for w.held > 0 && w.cells[w.oldest].expires <= now {
		w.total -= w.cells[w.oldest].count
		w.oldest = (w.oldest + 1) % len(w.cells)
		w.held--
	}
}

func (w *window) add(now Time, count int) {
	if now >= w.newestEnds {
		w.open(now)
	}
	w.newest.count += count
	w.total += count
}

// open starts the cell that holds now. Edges are reckoned from the whole second, since cells need not divide it.
func (w *window) open(now Time) {
	n, into := Time(len(w.cells)), now%second
	edge := func(i Time) Time { return now - into + (i*second+n-1)/n }
	i := into * n / second
	w.newest, w.newestEnds = &w.cells[(w.oldest+w.held)%len(w.cells)], edge(i+1)
	*w.newest = cell{expires: edge(i) + second}
	w.held++
}
