package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"time"

	"github.com/prometheus/procfs"

	"fixvenue/internal/bench"
	"fixvenue/internal/drill/report"
	"fixvenue/spec/fix"
)

// usage is what a venue has used.
type usage struct{ cpuSeconds, peakMiB float64 }

func usageOf(v *bench.Venue) (usage, error) {
	proc, err := procfs.NewProc(v.PID())
	if err != nil {
		return usage{}, err
	}
	stat, statErr := proc.Stat()
	status, err := proc.NewStatus()
	return usage{stat.CPUTime(), float64(status.VmHWM >> 20)}, errors.Join(statErr, err)
}

// measureMemory runs once, whatever -rounds says.
func measureMemory(ctx context.Context) error {
	load := flatOut(10_000_000)
	f, err := onVenue(four, func(ctx context.Context, v *bench.Venue) (figures, error) {
		f, err := drive(ctx, load, v.Members)
		used, usageErr := usageOf(v)
		return append(f, used.peakMiB), errors.Join(err, usageErr)
	})(ctx)
	if err == nil {
		row{name: report.Count(load.Requests) + " requests on 4 sessions, requests/s", figure: f[perSecond]}.print()
		row{name: "  p99, ms", figure: f[p99Millis]}.print()
		row{name: "  peak memory, MiB", figure: f[loadFigures]}.print()
	}
	return err
}

// measureIdle watches for one HeartBtInt, in which every session sends a Heartbeat and is sent one.
func measureIdle(ctx context.Context) error {
	const heartBtInt = 30 * time.Second
	f, err := compare(ctx, onVenue(bench.Market{Sessions: 500}, func(ctx context.Context, v *bench.Venue) (figures, error) {
		for i := range v.Members {
			v.Members[i].HeartBtInt = heartBtInt
		}
		conns, err := bench.DialAll(ctx, v.Members)
		if err != nil {
			return nil, err
		}
		time.Sleep(time.Second)
		before, err := usageOf(v)
		start := time.Now()
		for _, c := range conns {
			time.Sleep(min(scaled(heartBtInt), heartBtInt) / time.Duration(len(conns)))
			c.Queue("0")
			err = cmp.Or(err, c.Flush())
		}
		after, afterErr := usageOf(v)
		share := (after.cpuSeconds - before.cpuSeconds) / time.Since(start).Seconds()
		for _, c := range conns { // an answer proves that it was still logged on
			c.Queue("5")
			_, logoutErr := c.Await("5")
			err = cmp.Or(err, logoutErr)
		}
		return figures{100 * share, after.peakMiB}, cmp.Or(err, afterErr)
	}))
	if err == nil {
		row{name: "500 idle sessions, % of a core", figure: f[0][0], most: 2}.print()
		row{name: "  peak memory, MiB", figure: f[0][1]}.print()
	}
	return err
}

func measureResend(ctx context.Context) error {
	f, err := compare(ctx, onVenue(four, resend))
	if err == nil {
		row{name: fmt.Sprintf("a resend of %s messages, messages/s", number(f[0][0])), figure: f[0][1], least: 200_000}.print()
		row{name: "  peak memory, MiB", figure: f[0][3], beside: f[0][2], against: "just before it"}.print()
		row{name: "  3 others at 1,000 requests/s each, worst second's p99, ms", figure: f[0][4]}.print()
	}
	return err
}

func resend(ctx context.Context, v *bench.Venue) (figures, error) {
	conns, err := bench.DialAll(ctx, v.Members)
	if err != nil {
		return nil, err
	}
	c := conns[0]
	if _, err := flatOut(666_668).Drive(ctx, c); err != nil {
		return nil, err
	}
	c.Queue("1", "112=last\x01")
	last, err := nextNumber(c)
	// Writing 5 there brings the process's peak memory down to its present one.
	err = errors.Join(err, os.WriteFile(fmt.Sprintf("/proc/%d/clear_refs", v.PID()), []byte("5"), 0))
	before, usageErr := usageOf(v)
	if err = errors.Join(err, usageErr); err != nil {
		return nil, err
	}
	var worst report.Millis
	stop := meanwhile(ctx, func(going context.Context) error {
		for {
			point, err := bench.Load{Flow: bench.Plain, Requests: 3000, Rate: 3000, Window: 256}.Drive(ctx, conns[1:]...)
			if worst = max(worst, point.P99); err != nil || going.Err() != nil {
				return err
			}
		}
	})
	reports := last - 2 // all but the Logon and that Heartbeat
	took, err := exchange(c, 1, func(int) { c.Queue("2", "7=2\x0116=0\x01") }, reports, func(message []byte) int {
		return count(string(fix.MsgType(message)) == "8" && string(bench.Value(message, "\x0143=")) == "Y")
	})
	after, usageErr := usageOf(v)
	err = errors.Join(err, usageErr, stop())
	return figures{float64(reports), float64(reports) / took.Seconds(), before.peakMiB, after.peakMiB, float64(worst)}, err
}

// nextNumber flushes, and returns the MsgSeqNum of the next message.
func nextNumber(c *bench.Conn) (int, error) {
	flushErr := c.Flush()
	message, err := c.Next()
	if err = errors.Join(flushErr, err); err != nil {
		return 0, err
	}
	return strconv.Atoi(string(fix.Get(message, 34)))
}
