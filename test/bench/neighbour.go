package main

import (
	"context"
	"errors"
	"strconv"
	"time"

	"fixvenue/internal/bench"
	"fixvenue/internal/drill/trader"
)

// floodRate is a hundred times the default limit on orders.
const floodRate = 50_000

// measureNeighbour compares a member's latency on a quiet venue with its latency beside a flood.
func measureNeighbour(ctx context.Context) error {
	market := bench.Market{Sessions: 1, Others: []string{"{comp_id: FLOOD, version: FIX.4.2}"}}
	load := bench.Load{Flow: bench.Plain, Requests: scaled(10_000), Window: 256, Rate: 1000}
	f, err := compare(ctx, onVenue(market, func(ctx context.Context, v *bench.Venue) (figures, error) {
		flooder := v.Members[0]
		flooder.CompID = "FLOOD"
		stop := meanwhile(ctx, func(ctx context.Context) error { return flood(ctx, flooder) })
		f, err := drive(ctx, load, v.Members)
		return f, errors.Join(err, stop())
	}), loaded(market, load))
	if err == nil {
		row{name: "p99 beside a member at 100 times its limit, ms", figure: f[0][p99Millis], beside: f[1][p99Millis], against: "alone, also at 1,000 requests/s"}.print()
	}
	return err
}

// flood sends orders that cannot trade until ctx ends, and logs on again whenever it is thrown out.
func flood(ctx context.Context, member trader.Config) error {
	sent := 0
	for ctx.Err() == nil {
		c, err := bench.Dial(ctx, member)
		if err != nil {
			time.Sleep(time.Millisecond)
			continue
		}
		go func() {
			c.Discard()
			c.Close()
		}()
		for start, before := time.Now(), sent; err == nil && ctx.Err() == nil; time.Sleep(time.Millisecond) {
			for due := before + int(time.Since(start).Seconds()*floodRate); sent < due; sent++ {
				request(c, "D", strconv.Itoa(sent), buy, 1, "40=2\x0144=1\x0159=3\x01")
			}
			err = c.Flush()
		}
		c.Close()
	}
	if sent == 0 {
		return errors.New("the flooding member never logged on")
	}
	return nil
}
