package report

import "math"

// plot is a result's latency in SVG coordinates, with time across and latency up on a logarithmic scale.
type plot struct {
	Bars          []bar
	Levels, Times []mark
	Faults        []mark
	Left, Right   float64
	Top, Bottom   float64
}

// bar is a slice, from its median up to its slowest.
type bar struct {
	X, Median, Max float64
}

// mark is a labelled place on an axis.
type mark struct {
	At    float64
	Label string
}

const lowest Millis = 0.1

func newPlot(r *Result) plot {
	p := plot{Left: 56, Right: 884, Top: 10, Bottom: 190}
	end := Millis(1)
	for _, s := range r.Latency.Slices {
		end = max(end, s.At)
	}
	x := func(at Millis) float64 { return p.across(float64(min(at/end, 1))) }
	y := p.scaleUpTo(max(r.Latency.Max, 100))
	for at, step := Millis(0), roundStep(end/8); at <= end; at += step {
		p.Times = append(p.Times, mark{x(at), at.String()})
	}
	for _, s := range r.Latency.Slices {
		p.Bars = append(p.Bars, bar{x(s.At), y(s.Median), y(s.Max)})
	}
	for _, m := range r.Timeline {
		if m.Fault {
			p.Faults = append(p.Faults, mark{x(m.At), m.What})
		}
	}
	return p
}

// across returns the place that is a part of the way from left to right.
func (p *plot) across(part float64) float64 { return tenths(p.Left + (p.Right-p.Left)*part) }

// scaleUpTo marks each power of ten until slowest, and returns the height of a latency on that scale.
func (p *plot) scaleUpTo(slowest Millis) (y func(Millis) float64) {
	decades := math.Ceil(math.Log10(float64(slowest / lowest)))
	y = func(latency Millis) float64 {
		return tenths(p.Bottom - (p.Bottom-p.Top)*math.Log10(float64(max(latency, lowest)/lowest))/decades)
	}
	for decade := range int(decades) + 1 {
		level := lowest * Millis(math.Pow10(decade))
		p.Levels = append(p.Levels, mark{y(level), level.String()})
	}
	return y
}

// roundStep returns the least of 1, 2, 5, 10, 20… that is at least step.
func roundStep(step Millis) Millis {
	for power := Millis(1); ; power *= 10 {
		for _, round := range []Millis{power, 2 * power, 5 * power} {
			if round >= step {
				return round
			}
		}
	}
}

func tenths(v float64) float64 { return math.Round(10*v) / 10 }
