package checker_test

import (
	"slices"
	"testing"

	"fixvenue/internal/drill/checker"
)

// A soak of 20 minutes has about 200 samples, 100 faults and a million requests.
func TestOnlyASeriesThatKeepsRisingIsALeak(t *testing.T) {
	const samples, requestsPerSample = 200, 6000
	for _, c := range []struct {
		name   string
		change func(u *checker.Usage, i float64)
		want   []string
	}{
		{"flat", func(*checker.Usage, float64) {}, nil},
		{"a warm-up", func(u *checker.Usage, i float64) { u.Heap += min(i, 40) * 5e6 }, nil},
		{"a moment's peak", func(u *checker.Usage, i float64) {
			if i > samples-10 {
				u.Heap, u.Goroutines = 1e9, 1000
			}
		}, nil},
		{"32 bytes for each request", func(u *checker.Usage, i float64) { u.Heap += 32 * i * requestsPerSample }, []string{"the heap in MB"}},
		{"a goroutine for each fault", func(u *checker.Usage, i float64) { u.Goroutines += i / 2 }, []string{"goroutines"}},
		{"a descriptor for one fault in five", func(u *checker.Usage, i float64) { u.Descriptors += i / 10 }, []string{"descriptors"}},
	} {
		series := make([]checker.Usage, samples)
		for i := range series {
			series[i] = checker.Usage{Heap: float64(30e6 + i%3*4e6), Goroutines: float64(100 + i%7), Descriptors: float64(20 + i%4)}
			c.change(&series[i], float64(i))
		}
		var got []string
		for _, trend := range checker.Trends(series) {
			if trend.Rises() {
				got = append(got, trend.What)
			}
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q, of %v", c.name, got, c.want, checker.Trends(series))
		}
	}
}

func TestAMissingMetricIsNotTakenForZero(t *testing.T) {
	const page = "# HELP go_goroutines Their number.\ngo_goroutines 7\ngo_memstats_next_gc_bytes 8e+06\n"
	if _, err := checker.ParseUsage(page); err == nil {
		t.Error("a page with no descriptors was read")
	}
	got, err := checker.ParseUsage(page + "process_open_fds 9\n")
	if want := (checker.Usage{Heap: 4e6, Goroutines: 7, Descriptors: 9}); err != nil || got != want {
		t.Errorf("got %+v, %v", got, err)
	}
}
