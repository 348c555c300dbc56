package checker

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Usage is what a process holds at one moment.
type Usage struct {
	Heap, Goroutines, Descriptors float64 // the heap is what was live at the last collection, in bytes
}

// ParseUsage reads a /metrics page.
func ParseUsage(page string) (Usage, error) {
	var u Usage
	for name, value := range map[string]*float64{"go_memstats_next_gc_bytes": &u.Heap, "go_goroutines": &u.Goroutines, "process_open_fds": &u.Descriptors} {
		_, rest, _ := strings.Cut(page, "\n"+name+" ")
		text, _, _ := strings.Cut(rest, "\n")
		var err error
		if *value, err = strconv.ParseFloat(text, 64); err != nil {
			return u, fmt.Errorf("/metrics has no value for %s", name)
		}
	}
	u.Heap /= 2 // Go collects when the heap has doubled
	return u, nil
}

// Trend is how one resource changed.
type Trend struct {
	What              string
	From, To, Allowed float64 // Allowed is a rise
}

// Rises reports whether it grew by more than it may.
func (t Trend) Rises() bool { return t.To-t.From > t.Allowed }

func (t Trend) String() string {
	return fmt.Sprintf("%s went from %.0f to %.0f, and may rise by %.0f", t.What, t.From, t.To, t.Allowed)
}

// MinSamples is how many Trends needs.
const MinSamples = 8

// What may differ between two quiet moments of a sound process: buffers that have grown to their bounds, and its
// connections to Kafka, which follow the partitions' leaders.
const (
	spareMB          = 16
	spareGoroutines  = 20
	spareDescriptors = 8
)

// Trends compares the medians of the second and the last quarter of a process's samples. The first is its warm-up.
func Trends(samples []Usage) []Trend {
	quarter := len(samples) / 4
	trend := func(what string, allowed float64, of func(Usage) float64) Trend {
		return Trend{what, median(samples[quarter:2*quarter], of), median(samples[len(samples)-quarter:], of), allowed}
	}
	return []Trend{
		trend("the heap in MB", spareMB, func(u Usage) float64 { return u.Heap / 1e6 }),
		trend("goroutines", spareGoroutines, func(u Usage) float64 { return u.Goroutines }),
		trend("descriptors", spareDescriptors, func(u Usage) float64 { return u.Descriptors }),
	}
}

func median(samples []Usage, of func(Usage) float64) float64 {
	values := make([]float64, len(samples))
	for i, u := range samples {
		values[i] = of(u)
	}
	slices.Sort(values)
	return values[(len(values)-1)/2]
}
