package bench

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"fixvenue/internal/drill/report"
	"fixvenue/internal/drill/trader"
	"fixvenue/spec/fix"
)

// Load is a run of a flow, shared evenly among sessions.
type Load struct {
	Flow     Flow
	Requests int    // in all; each session rounds its share up to whole cycles
	Rate     int    // requests a second in all; zero is a closed loop
	Window   int    // unanswered requests allowed to each session
	Extra    string // more fields for every request
}

// timerGrain is how late Go's timers wake on an idle machine. That much lateness is not the acceptor's doing.
const timerGrain = time.Millisecond

// Run logs the members on, drives them, and logs them out.
func (l Load) Run(ctx context.Context, members ...trader.Config) (report.Point, error) {
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	conns, err := DialAll(ctx, members)
	if err != nil {
		return report.Point{}, err
	}
	point, err := l.Drive(ctx, conns...)
	for _, c := range conns {
		if err == nil {
			c.Queue("5")
			_, err = c.Await("5")
		}
	}
	return point, cmp.Or(ctx.Err(), err)
}

// DialAll logs members on. Their connections end with ctx, even after an error.
func DialAll(ctx context.Context, members []trader.Config) (conns []*Conn, err error) {
	conns = make([]*Conn, len(members))
	for i := 0; i < len(members) && err == nil; i++ {
		conns[i], err = Dial(ctx, members[i])
	}
	return conns, err
}

// Drive sends the load and times each request to its first answer. It then cancels the orders that still rest.
func (l Load) Drive(ctx context.Context, conns ...*Conn) (report.Point, error) {
	cycles := max(1, (l.Requests-1)/(len(conns)*len(l.Flow))+1)
	drivers := make([]*driver, len(conns))
	for i, c := range conns {
		d := &driver{
			writer: writer{Conn: c, flow: l.Flow, prefix: rand.Text()[:8] + "-", extra: l.Extra},
			slots:  make(chan struct{}, l.Window), times: make([]atomic.Int64, cycles*len(l.Flow)),
		}
		if l.Rate > 0 {
			d.gap = float64(len(conns)) * float64(time.Second) / float64(l.Rate)
			d.phase = float64(i) / float64(len(conns))
		}
		for _, in := range c.Instruments {
			d.quotes = append(d.quotes, newQuotes(in))
		}
		drivers[i] = d
	}
	// Only a failure ends this context early, and then it frees the others from their reads and writes.
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	var running sync.WaitGroup
	start := time.Now()
	for _, d := range drivers {
		defer context.AfterFunc(ctx, d.Close)()
		for _, half := range []func() error{func() error { return d.send(ctx, start) }, func() error { return d.receive(start) }} {
			running.Go(func() {
				if err := half(); err != nil {
					fail(err)
				}
			})
		}
	}
	running.Wait()
	err := context.Cause(ctx)
	elapsed := time.Since(start)
	samples := make([]report.Sample, 0, len(drivers)*len(drivers[0].times))
	for _, d := range drivers {
		if err == nil {
			err = d.withdraw()
		}
		for i := range d.times {
			samples = append(samples, report.Sample{Latency: time.Duration(-d.times[i].Load())})
		}
	}
	if err != nil {
		return report.Point{}, err
	}
	return report.NewPoint(l.Rate, samples, elapsed), nil
}

// driver is one session of a load.
type driver struct {
	writer
	gap, phase float64 // at a fixed rate, request i is due after (i+phase)*gap nanoseconds
	slots      chan struct{}
	times      []atomic.Int64 // by request: when its clock started, and once it is answered, minus its latency
}

// send starts a request's clock when it is due, not when it is sent, so that a stall counts against every request
// that it holds up.
func (d *driver) send(ctx context.Context, start time.Time) (err error) {
	var woke time.Duration
	for i := 0; i < len(d.times) && err == nil; i++ {
		due := time.Duration((float64(i) + d.phase) * d.gap)
		early := d.gap > 0 && due > time.Since(start)
		if early || len(d.slots) == cap(d.slots) {
			if err := d.Flush(); err != nil {
				return err
			}
		}
		if early {
			time.Sleep(due - time.Since(start))
			woke = time.Since(start)
		}
		select {
		case d.slots <- struct{}{}:
		case <-ctx.Done():
			return ctx.Err()
		}
		if d.gap == 0 {
			due = time.Since(start)
		}
		d.times[i].Store(int64(max(1, due, min(woke, due+timerGrain))))
		d.request(i)
		err = d.Spill()
	}
	return cmp.Or(err, d.Flush())
}

func (d *driver) receive(start time.Time) error {
	for answers := 0; answers < len(d.times); {
		message, err := d.Next()
		if err != nil {
			return err
		}
		execType := string(Value(message, "\x01150="))
		switch execType {
		case "1", "2", "F":
			continue
		case "0", "4", "5":
		default:
			if string(fix.MsgType(message)) == "0" {
				continue
			}
			return cmp.Or(d.Refusal(message), d.unexpected(message))
		}
		i, err := strconv.Atoi(string(bytes.TrimPrefix(Value(message, "\x0111="), []byte(d.prefix))))
		if execType == "4" && Value(message, "\x0141=") == nil && Value(message, "\x0158=") == nil {
			i = answers // the baselines name the order and not its cancel, and answer in order
		}
		if err != nil || i < 0 || i >= len(d.times) || d.times[i].Load() <= 0 {
			return d.unexpected(message)
		}
		d.times[i].Add(-int64(time.Since(start)))
		answers++
		<-d.slots
	}
	return nil
}

func (d *driver) withdraw() error {
	left := len(d.resting)
	for i := range left {
		d.cancelOldest(strconv.Itoa(len(d.times) + i))
	}
	err := d.Flush()
	for left > 0 && err == nil {
		var message []byte
		if message, err = d.Next(); string(Value(message, "\x01150=")) == "4" {
			left--
		} else if err == nil {
			err = d.Refusal(message)
		}
	}
	return err
}
