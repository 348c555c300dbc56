package report

import (
	"errors"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"

	"fixvenue/internal/drill/checker"
)

func TestThePageStandsAloneAndEscapesWhatItQuotes(t *testing.T) {
	const hostile = `"><script>alert(1)</script>`
	result := &Result{
		Venue: Venue{Sessions: []string{hostile}}, Timeline: []Moment{{At: 1, What: hostile, Fault: true}},
		Latency: Summarize([]Sample{{0, 0}, {time.Second, time.Minute}}),
	}
	result.Check("claim", []checker.Breach{{Rule: checker.Gap, Where: hostile, Detail: hostile}})
	r := New(Settings{File: hostile})
	r.Add(result)
	page, err := r.page()
	if err != nil {
		t.Fatal(err)
	}
	if found := regexp.MustCompile(`<script|<link|src=|url\(|https?:|NaN|Inf\b|ZgotmplZ`).Find(page); found != nil {
		t.Errorf("the page has %q", found)
	}
	for _, want := range []string{"&lt;script&gt;", "<svg", "Failed."} {
		if !strings.Contains(string(page), want) {
			t.Errorf("the page has no %q", want)
		}
	}
}

func TestAMissedTargetIsNoFailureButAnEarlyStopIs(t *testing.T) {
	r := New(Settings{})
	r.Add(&Result{Time: NewTime("silence", time.Hour, 0)})
	r.Add(&Result{Time: NewTime("silence", time.Second, time.Second)})
	if !r.TargetsMet {
		t.Error("a target was missed too soon")
	}
	r.Add(&Result{Time: NewTime("silence", 2*time.Second, time.Second)})
	if !r.Passed || r.TargetsMet {
		t.Errorf("got %+v", r)
	}
	if r.Finish(errors.New("interrupted")); r.Passed {
		t.Error("an unfinished drill passed")
	}
}

func TestSummarize(t *testing.T) {
	const ms = time.Millisecond
	got := Summarize([]Sample{{time.Second, 2 * ms}, {0, 9 * ms}, {ms, ms}, {2 * ms, 3 * ms}})
	want := Latency{Median: 3, P99: 9, Max: 9, Rate: 4, Slices: []Slice{{0, 3, 9}, {995.833, 2, 2}}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestTimesHaveNoExponent(t *testing.T) {
	for m, want := range map[Millis]string{0.004: "0.004 ms", 9.99: "10 ms", 188: "188 ms", 4050: "4.05 s", 99_999: "100 s", 1_200_000: "1200 s"} {
		if got := m.String(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
