package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"sync/atomic"
	"time"

	"fixvenue/spec/fix"
)

const (
	subscribers     = 100
	firstSubscriber = 101
	massSession     = 6
	massOrders      = 100_000
)

// measureSubscribers compares throughput with and without sessions that each follow the whole book and the trades
// of one of the four symbols.
func measureSubscribers(ctx context.Context) error {
	var (
		rates    [2][]float64
		received atomic.Int64
	)
	for range *rounds {
		for i, count := range []int{0, subscribers} {
			s, err := startVenue(ctx)
			if err != nil {
				return err
			}
			for n := 0; n < count && err == nil; n++ {
				err = subscribe(ctx, firstSubscriber+n, &received)
			}
			var r result
			if err == nil {
				r, err = load{sessions: 4, requests: 250_000, window: 256}.drive(ctx, fixAddress)
			}
			if s.stop(); err != nil {
				return err
			}
			rates[i] = append(rates[i], r.perSecond)
		}
	}
	alone, watched := median(rates[0]), median(rates[1])
	fmt.Printf("4 sessions flat out: %.0f/s alone, %.0f/s with %d subscribers (%.2f times), who read %d MiB a run\n",
		alone, watched, subscribers, watched/alone, received.Load()>>20/int64(*rounds))
	return nil
}

// subscribe returns once it has its snapshot, and reads on until the venue stops.
func subscribe(ctx context.Context, session int, received *atomic.Int64) error {
	d, err := load{}.connect(ctx, fixAddress, session)
	if err != nil {
		return err
	}
	d.queue("V", timestamp(), "262=r\x01263=1\x01264=0\x01265=1\x01267=3\x01269=0\x01269=1\x01269=2\x01146=1\x0155=", d.symbol, "\x01")
	if _, err := d.await("W"); err != nil {
		return errors.Join(err, d.conn.Close())
	}
	go func() {
		n, _ := io.CopyBuffer(struct{ io.Writer }{io.Discard}, struct{ io.Reader }{d.conn}, d.buffer)
		received.Add(n)
		_ = d.conn.Close()
	}()
	return nil
}

// await sends what is queued, and returns how many messages come before one of a type.
func (d *driver) await(msgType string) (before int, err error) {
	for err = d.flush(); err == nil; before++ {
		var message []byte
		if message, err = d.next(); err == nil && string(fix.MsgType(message)) == msgType {
			return before, nil
		}
	}
	return before, err
}

// measureMassCancel times a mass cancel from its sending to the answer that follows every order's report.
func measureMassCancel(ctx context.Context) error {
	var times []time.Duration
	for range *rounds {
		s, err := startVenue(ctx)
		if err != nil {
			return err
		}
		took, err := massCancel(ctx)
		if s.stop(); err != nil {
			return err
		}
		times = append(times, took)
	}
	fmt.Printf("a mass cancel of %d orders takes %s\n", massOrders, median(times).Round(time.Millisecond))
	return nil
}

func massCancel(ctx context.Context) (time.Duration, error) {
	d, err := load{}.connect(ctx, fixAddress, massSession)
	if err != nil {
		return 0, err
	}
	defer func() { _ = d.conn.Close() }()
	for i := 1; i <= massOrders && err == nil; i++ {
		now := timestamp()
		d.queue("D", now, "11=", strconv.Itoa(i), "\x0138=1\x0140=2\x0144=", strconv.Itoa(1+i%5000), "\x0154=1\x0155=", symbols[i%len(symbols)], "\x0160=", now, "\x01")
		if i%500 == 0 {
			d.queue("q", now, "11=none", strconv.Itoa(i), "\x01530=7\x0154=2\x0160=", now, "\x01") // its answer follows theirs
			_, err = d.await("r")
		}
	}
	if err != nil {
		return 0, err
	}
	start := time.Now()
	d.queue("q", timestamp(), "11=all\x01530=7\x0160=", timestamp(), "\x01")
	reports, err := d.await("r")
	if err == nil && reports != massOrders {
		err = fmt.Errorf("a mass cancel of %d orders had %d reports", massOrders, reports)
	}
	return time.Since(start), err
}
