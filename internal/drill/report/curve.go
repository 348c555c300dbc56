package report

import (
	_ "embed"
	"html/template"
	"io"
	"time"
)

// Point is one load, and how long its requests waited.
type Point struct {
	Offered  int    `json:"offered"` // requests a second; zero in a closed loop
	Answered int    `json:"answered"`
	Requests int    `json:"requests"`
	Median   Millis `json:"p50_ms"`
	P99      Millis `json:"p99_ms"`
	P999     Millis `json:"p999_ms"`
	Max      Millis `json:"max_ms"`
}

// NewPoint sorts samples, of which there is at least one, and returns their summary.
func NewPoint(offered int, samples []Sample, elapsed time.Duration) Point {
	n := len(samples)
	p := Point{Offered: offered, Answered: int(float64(n) / elapsed.Seconds()), Requests: n}
	p.Median, p.P99, p.Max = percentiles(samples)
	p.P999 = In(samples[n*999/1000].Latency)
	return p
}

// Curve is latency against load.
type Curve struct {
	Caption    string
	Points     []Point // by rising load
	Peak, Plan int     // requests a second; marked unless zero
}

//go:embed curve.svg
var curveText string

// WriteSVG draws the curve, with latency on a logarithmic scale.
func (c Curve) WriteSVG(w io.Writer) error {
	type dot struct{ X, Y float64 }
	type line struct {
		Name, Colour string
		Key          int // where its name goes
		Dots         []dot
	}
	p := struct {
		plot
		Caption string
		Lines   []line
	}{plot{Left: 64, Right: 848, Top: 76, Bottom: 380}, c.Caption, []line{
		{Name: "median", Colour: "#174a8c", Key: 64}, {Name: "p99", Colour: "#c26a00", Key: 154}, {Name: "p99.9", Colour: "#8a8f98", Key: 224},
	}}
	most, slowest := c.Peak, Millis(10)
	for _, point := range c.Points {
		most, slowest = max(most, point.Offered), max(slowest, point.P999)
	}
	x := func(rate int) float64 { return p.across(float64(rate) / float64(most)) }
	y := p.scaleUpTo(slowest)
	for rate := 0; rate <= most; rate += int(roundStep(Millis(most) / 8)) {
		p.Times = append(p.Times, mark{x(rate), Count(rate)})
	}
	if c.Peak > 0 {
		p.Faults = []mark{{x(c.Plan), "plan " + Count(c.Plan)}, {x(c.Peak), "peak " + Count(c.Peak)}}
	}
	for _, point := range c.Points {
		for i, latency := range []Millis{point.Median, point.P99, point.P999} {
			p.Lines[i].Dots = append(p.Lines[i].Dots, dot{x(point.Offered), y(latency)})
		}
	}
	return template.Must(template.New("curve").Parse(curveText)).Execute(w, p)
}
