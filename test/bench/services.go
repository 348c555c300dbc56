package main

import (
	"context"
	"fmt"
	"strconv"
	"sync"
	"sync/atomic"

	"fixvenue/internal/bench"
	"fixvenue/internal/drill/report"
	"fixvenue/spec/fix"
)

const subscribers = 100

// measureSubscribers compares throughput with and without sessions that each follow the whole book and the trades
// of one of the four symbols.
func measureSubscribers(ctx context.Context) error {
	market := four
	for n := range subscribers {
		market.Others = append(market.Others, fmt.Sprintf("{comp_id: DATA%d, version: FIX.4.2, role: market_data}", n))
	}
	f, err := compare(ctx, onVenue(market, withSubscribers), loaded(market, firstRow()))
	if err == nil {
		row{name: fmt.Sprintf("4 sessions flat out with %d subscribers, requests/s", subscribers), figure: f[0][perSecond], beside: f[1][perSecond], against: "with none"}.print()
		row{name: "  market data read, MiB", figure: f[0][loadFigures]}.print()
	}
	return err
}

func withSubscribers(ctx context.Context, v *bench.Venue) (figures, error) {
	var (
		reading  sync.WaitGroup
		received atomic.Int64
	)
	subscribed, hangUp := context.WithCancel(ctx)
	defer hangUp()
	for n := range subscribers {
		member := v.Members[n%len(v.Members)]
		member.CompID = fmt.Sprint("DATA", n)
		c, err := bench.Dial(subscribed, member)
		if err == nil {
			subscribe(c)
			_, err = c.Await("W")
		}
		if err != nil {
			return nil, err
		}
		reading.Go(func() { received.Add(c.Discard()) })
	}
	f, err := drive(ctx, firstRow(), v.Members)
	hangUp()
	reading.Wait()
	return append(f, float64(received.Load())/(1<<20)), err
}

// subscribe asks for every level and trade of the session's first instrument.
func subscribe(c *bench.Conn) {
	c.Queue("V", "262=r\x01263=1\x01264=0\x01265=1\x01267=3\x01269=0\x01269=1\x01269=2\x01146=1\x0155=", c.Instruments[0].Symbol, "\x01")
}

func measureMassCancel(ctx context.Context) error {
	n := scaled(100_000)
	f, err := compare(ctx, onVenue(bench.Market{Sessions: 1, Dialect: fix.FIX44}, func(ctx context.Context, v *bench.Venue) (figures, error) {
		c, err := bench.Dial(ctx, v.Members[0])
		if err == nil {
			_, err = enter(c, n, "o", buy, func(i int) string { return ladder(i % 5000) })
		}
		if err != nil {
			return nil, err
		}
		// The answer follows every order's report, and counts them.
		took, err := exchange(c, 1, func(int) { c.Queue("q", "11=all\x01530=7\x0160=", c.Now, "\x01") }, n+1, func(message []byte) int {
			return reportsOf("4")(message) + count(string(bench.Value(message, "\x01533=")) == strconv.Itoa(n))
		})
		return figures{float64(report.In(took))}, err
	}))
	if err == nil {
		row{name: fmt.Sprintf("a mass cancel of %s orders, ms", report.Count(n)), figure: f[0][0]}.print()
	}
	return err
}
