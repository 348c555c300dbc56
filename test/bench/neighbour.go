package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"time"
)

// floodRate is a hundred times the default limit on orders, which LOAD5 has.
const floodRate = 50_000

// measureNeighbour compares a member's latency on a quiet venue with its latency beside a flood.
func measureNeighbour(ctx context.Context) error {
	neighbour := load{sessions: 1, requests: 10_000, window: 256, rate: 1000}
	var p99s [2][]time.Duration
	for range *rounds {
		s, err := startVenue(ctx)
		if err != nil {
			return err
		}
		quiet, err := neighbour.drive(ctx, fixAddress)
		var beside result
		if err == nil {
			flooding, stop := context.WithCancel(ctx)
			sent := make(chan int)
			go func() { sent <- flood(flooding) }()
			beside, err = neighbour.drive(ctx, fixAddress)
			stop()
			if <-sent == 0 && err == nil {
				err = errors.New("the flooding member never logged on")
			}
		}
		if s.stop(); err != nil {
			return err
		}
		p99s[0], p99s[1] = append(p99s[0], quiet.p99), append(p99s[1], beside.p99)
	}
	quiet, beside := median(p99s[0]), median(p99s[1])
	fmt.Printf("a member's p99 at 1,000 requests/s: %d µs alone, %d µs beside one that sends 100 times its limit (%.2f times)\n",
		quiet.Microseconds(), beside.Microseconds(), float64(beside)/float64(quiet))
	return nil
}

// flood sends orders until ctx ends, logging on again whenever it is thrown out, and returns how many.
func flood(ctx context.Context) (sent int) {
	for ctx.Err() == nil {
		d, err := load{}.connect(ctx, fixAddress, 5)
		if err != nil {
			time.Sleep(time.Millisecond)
			continue
		}
		go func() {
			_, _ = io.Copy(io.Discard, d.conn)
			_ = d.conn.Close()
		}()
		for start, before := time.Now(), sent; err == nil && ctx.Err() == nil; time.Sleep(time.Millisecond) {
			for now := timestamp(); sent < before+int(time.Since(start).Seconds()*floodRate); sent++ {
				d.queue("D", now, "11=", d.prefix, strconv.Itoa(sent), "\x0138=1\x0140=2\x0144=1\x0154=1\x0155=D\x0159=3\x0160=", now, "\x01")
			}
			err = d.flush()
		}
		_ = d.conn.Close()
	}
	return sent
}
