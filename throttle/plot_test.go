package throttle

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "redraw the plot in the docs")

const (
	plotFile = "../docs/throttling.svg"
	bin      = 50 * milli
	bins     = 120

	plotLeft, binWidth     = 290, 5
	plotTop, rowHeight     = 70, 92
	pixelsPerTenRequests   = 8
	plotWidth, plotSeconds = plotLeft + bins*binWidth + 40, bins * bin / second
)

func TestThePlotShowsTheseLimiters(t *testing.T) {
	want := plot()
	if *update {
		expect(t, "writing", os.WriteFile(plotFile, []byte(want), 0o644), nil)
	}
	if got, err := os.ReadFile(plotFile); string(got) != want {
		t.Errorf("%s is out of date (%v); run go test ./throttle -run Plot -update", plotFile, err)
	}
}

// plotTraffic is a burst on each side of a second's edge, a rest, and then a flood.
func plotTraffic() (arrivals []Time) {
	for _, run := range []struct{ from, to, gap Time }{
		{950 * milli, 1050 * milli, milli / 2},
		{3000 * milli, 5000 * milli, 2500 * milli / 1000},
	} {
		for at := run.from; at < run.to; at += run.gap {
			arrivals = append(arrivals, epoch+at)
		}
	}
	return arrivals
}

func plot() string {
	limits := []struct {
		title, settings string
		Limit
	}{
		{"Token bucket, or leaky with no queue", "burst 50", Limit{Algorithm: TokenBucket, Rate: 100, Burst: 50}},
		{"Leaky bucket, shaping", "queue 50", Limit{Algorithm: LeakyBucket, Rate: 100, Queue: 50}},
		{"Token bucket, then a queue", "burst 50, queue 50, drain 200", Limit{Algorithm: TokenBucket, Rate: 100, Burst: 50, Queue: 50, Drain: 200}},
		{"Sliding window", "10 cells", Limit{Algorithm: SlidingWindow, Rate: 100, Cells: 10}},
		{"Fixed window", "resets each second", Limit{Algorithm: FixedWindow, Rate: 100}},
	}
	var c canvas
	bottom := plotTop + (len(limits)+1)*rowHeight
	c.add(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" font-family="sans-serif" font-size="12" fill="#222">`, plotWidth, bottom+40)
	c.add(`<rect width="100%%" height="100%%" fill="#fff"/>`)
	c.text(16, 28, `font-size="16" font-weight="bold"`, "The same traffic through each limiter, at a rate of 100 a second")
	c.text(16, 48, `fill="#555"`, "Grey is what was sent, and blue what was released. Each bar is 50 ms, on one scale throughout.")
	for s := range int(plotSeconds) + 1 {
		x := plotLeft + s*int(second/bin)*binWidth
		c.add(`<path d="M%d %dV%d" stroke="#e2e2e2"/>`, x, plotTop, bottom+5)
		c.text(x, bottom+22, `text-anchor="middle"`, fmt.Sprint(s, " s"))
	}
	traffic := plotTraffic()
	c.row(0, "Sent", "a burst, then 400 a second", "#8a8a8a", traffic)
	for i, l := range limits {
		_, released := pass(l.Limit, traffic)
		c.row(i+1, l.title, l.settings, "#1f6fb2", released)
	}
	c.add(`</svg>`)
	return c.String()
}

type canvas struct{ strings.Builder }

func (c *canvas) add(format string, args ...any) { fmt.Fprintf(&c.Builder, format+"\n", args...) }

func (c *canvas) text(x, y int, style, words string) {
	c.add(`<text x="%d" y="%d" %s>%s</text>`, x, y, style, words)
}

func (c *canvas) row(i int, title, settings, colour string, times []Time) {
	var counts [bins]int
	burst, flood := 0, 0
	for _, at := range times {
		counts[(at-epoch)/bin]++
		if at < epoch+3*second {
			burst++
		} else {
			flood++
		}
	}
	base := plotTop + (i+1)*rowHeight
	var bars strings.Builder
	for b, n := range counts {
		if n > 0 {
			fmt.Fprintf(&bars, "M%d.5 %dv-%g", plotLeft+b*binWidth+binWidth/2, base, float64(n*pixelsPerTenRequests)/10)
		}
	}
	c.add(`<path d="%s" stroke="%s" stroke-width="%d"/>`, bars.String(), colour, binWidth-1)
	c.add(`<path d="M%d %d.5h%d" stroke="#999"/>`, plotLeft, base, bins*binWidth)
	c.text(16, base-26, `font-weight="bold"`, title)
	c.text(16, base-8, `fill="#555"`, settings)
	c.text(plotLeft+115, base-34, `fill="`+colour+`"`, fmt.Sprint(burst, " of the burst"))
	c.text(plotLeft+355, base-34, `fill="`+colour+`"`, fmt.Sprint(flood, " of the flood"))
}
