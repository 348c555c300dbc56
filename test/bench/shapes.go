package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"time"

	"fixvenue/internal/bench"
	"fixvenue/internal/drill/report"
	"fixvenue/spec/fix"
)

// shape times a job of n items, on a new venue where c is LOAD1.
type shape func(ctx context.Context, c *bench.Conn, n int) (time.Duration, error)

// measureShapes looks for work that grows faster than its job: an item should cost about as much among ten times as many.
func measureShapes(ctx context.Context) (failures error) {
	for _, s := range []struct {
		name string
		n    int
		run  shape
	}{
		{"a deep level, filled and canceled", 30_000, fillAndCancel(func(int) int { return 100 })},
		{"a wide sparse book, filled and canceled", 30_000, fillAndCancel(func(i int) int { return 1 + 37*i })},
		{"a replace chain", 30_000, replaceChain},
		{"a sweep", 30_000, sweep},
		{"a stop cascade", 20_000, stopCascade},
		{"a mass status", 30_000, massStatus},
		{"a market data snapshot", 30_000, deepSnapshot},
		{"a member's missed fills", 100_000, memberAway},
		{"a drop copy's missed reports", 200_000, copyAway},
	} {
		if !strings.Contains(s.name, *match) {
			continue
		}
		n := max(scaled(s.n), 10)
		f, err := compare(ctx, s.run.at(n), s.run.at(10*n))
		if err != nil {
			failures = errors.Join(failures, fmt.Errorf("%s: %w", s.name, err))
			continue
		}
		row{name: fmt.Sprintf("%s, ns each of %s", s.name, report.Count(10*n)), figure: f[1][0], beside: f[0][0], against: "of " + report.Count(n), most: 1.5}.print()
	}
	return failures
}

func (s shape) at(n int) trial {
	market := bench.Market{Sessions: 2, Symbols: 1, Dialect: fix.FIX44, Others: []string{
		"{comp_id: DATA, version: FIX.4.4, role: market_data}",
		"{comp_id: COPY, version: FIX.4.4, role: drop_copy, firm: LOAD2}",
	}}
	return onVenue(market, func(ctx context.Context, v *bench.Venue) (figures, error) {
		c, err := bench.Dial(ctx, v.Members[0])
		if err != nil {
			return nil, err
		}
		took, err := s(ctx, c, n)
		return figures{float64(took) / float64(n)}, err
	})
}

// dialAs logs another session of c's venue on.
func dialAs(ctx context.Context, c *bench.Conn, compID string) (*bench.Conn, error) {
	member := c.Config
	member.CompID = compID
	return bench.Dial(ctx, member)
}

func ladder(i int) string { return limit(1 + i) }

// fillAndCancel enters the prices in one random order, and cancels them in another.
func fillAndCancel(price func(i int) int) shape {
	return func(_ context.Context, c *bench.Conn, n int) (time.Duration, error) {
		random := rand.New(rand.NewPCG(1, 2))
		in, out := random.Perm(n), random.Perm(n)
		filling, err := enter(c, n, "o", buy, func(i int) string { return limit(price(in[i])) })
		if err != nil {
			return 0, err
		}
		canceling, err := exchange(c, n, func(i int) { request(c, "F", "c"+strconv.Itoa(i), buy, 1, "41=o"+strconv.Itoa(out[i])+"\x01") }, n, reportsOf("4"))
		return filling + canceling, err
	}
}

func replaceChain(_ context.Context, c *bench.Conn, n int) (time.Duration, error) {
	request(c, "D", "0", buy, 1, limit(100))
	return exchange(c, n, func(i int) { request(c, "G", strconv.Itoa(i+1), buy, 1+i%3, ladder(i%50)+"41="+strconv.Itoa(i)+"\x01") }, n, reportsOf("5"))
}

// buyAtMarket times an order until both sides of some trades are reported.
func buyAtMarket(c *bench.Conn, lots, trades int) (time.Duration, error) {
	return exchange(c, 1, func(int) { request(c, "D", "market", buy, lots, "40=1\x0159=3\x01") }, 2*trades, reportsOf("F"))
}

func sweep(_ context.Context, c *bench.Conn, n int) (time.Duration, error) {
	if _, err := enter(c, n, "o", sell, ladder); err != nil {
		return 0, err
	}
	return buyAtMarket(c, n, n)
}

// stopCascade has each trade trigger a stop that takes the next offer up.
func stopCascade(_ context.Context, c *bench.Conn, n int) (time.Duration, error) {
	if _, err := enter(c, n+1, "o", sell, ladder); err != nil {
		return 0, err
	}
	if _, err := enter(c, n, "s", buy, func(i int) string { return "40=3\x0199=" + strconv.Itoa(1+i) + "\x01" }); err != nil {
		return 0, err
	}
	return buyAtMarket(c, 1, n+1)
}

func massStatus(_ context.Context, c *bench.Conn, n int) (time.Duration, error) {
	if _, err := enter(c, n, "o", buy, ladder); err != nil {
		return 0, err
	}
	return exchange(c, 1, func(int) { c.Queue("AF", "584=all\x01585=7\x01") }, n, reportsOf("I"))
}

func deepSnapshot(ctx context.Context, c *bench.Conn, n int) (time.Duration, error) {
	_, err := enter(c, n, "o", buy, ladder)
	data, dialErr := dialAs(ctx, c, "DATA")
	if err = cmp.Or(err, dialErr); err != nil {
		return 0, err
	}
	return exchange(data, 1, func(int) { subscribe(data) }, n, func(message []byte) int {
		levels, _ := strconv.Atoi(string(bench.Value(message, "\x01268=")))
		return levels
	})
}

// tradeAgainst leaves a bid of c's resting with c logged out, and has LOAD2 hit it n times.
func tradeAgainst(ctx context.Context, c *bench.Conn, n int) error {
	request(c, "D", "bid", buy, n, limit(100))
	c.Queue("5")
	_, err := c.Await("5")
	c.Close()
	seller, dialErr := dialAs(ctx, c, "LOAD2")
	if err = cmp.Or(err, dialErr); err != nil {
		return err
	}
	_, err = exchange(seller, n, func(i int) { request(seller, "D", strconv.Itoa(i), sell, 1, limit(100)) }, n, reportsOf("F"))
	return err
}

func memberAway(ctx context.Context, c *bench.Conn, n int) (time.Duration, error) {
	if err := tradeAgainst(ctx, c, n); err != nil {
		return 0, err
	}
	return catchUp(ctx, c, c.CompID, n)
}

// copyAway counts on each sell having two reports.
func copyAway(ctx context.Context, c *bench.Conn, n int) (time.Duration, error) {
	if err := tradeAgainst(ctx, c, n/2); err != nil {
		return 0, err
	}
	return catchUp(ctx, c, "COPY", n/2*2)
}

// catchUp times a logon, and the reports that were waiting for it.
func catchUp(ctx context.Context, c *bench.Conn, compID string, reports int) (time.Duration, error) {
	start := time.Now()
	c, err := dialAs(ctx, c, compID)
	if err == nil {
		_, err = receive(c, reports, messagesOf("8"))
	}
	return time.Since(start), err
}
