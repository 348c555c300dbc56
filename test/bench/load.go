package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"strconv"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"fixvenue/spec/fix"
)

// load is a run of the benchmark's flow. Each session repeats four requests on a symbol of its own: a buy that
// rests, a buy and a sell that trade, and a cancel of an earlier resting buy. They cause six reports.
type load struct {
	sessions int
	requests int // per session
	window   int // unanswered requests allowed per session
	rate     int // requests a second per session; zero is flat out
}

type result struct {
	perSecond float64
	p50, p99  time.Duration
}

const (
	runLimit = 10 * time.Minute
	// restFor is how many requests after a resting buy its cancel comes.
	restFor = 203
)

var symbols = []string{"A", "B", "C", "D"}

// run numbers the ClOrdIDs, which a venue remembers from one load to the next.
var run atomic.Int64

func (l load) drive(ctx context.Context, address string) (result, error) {
	drivers := make([]*driver, l.sessions)
	for i := range drivers {
		d, err := l.connect(ctx, address, i+1)
		if err != nil {
			return result{}, err
		}
		defer func() { _ = d.conn.Close() }()
		drivers[i] = d
	}
	group, ctx := errgroup.WithContext(ctx)
	start := time.Now()
	for _, d := range drivers {
		group.Go(func() error { return d.send(ctx, start) })
		group.Go(func() error { return d.receive(start) })
	}
	if err := group.Wait(); err != nil {
		return result{}, err
	}
	elapsed := time.Since(start)
	var latencies []time.Duration
	for _, d := range drivers {
		for i := range d.times {
			latencies = append(latencies, time.Duration(-d.times[i].Load()))
		}
	}
	slices.Sort(latencies)
	n := len(latencies)
	return result{perSecond: float64(n) / elapsed.Seconds(), p50: latencies[n/2], p99: latencies[n*99/100]}, nil
}

func (l load) connect(ctx context.Context, address string, session int) (*driver, error) {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", address)
	if err != nil {
		return nil, err
	}
	d := &driver{
		load: l, conn: conn, symbol: symbols[(session-1)%len(symbols)], prefix: fmt.Sprintf("%08d-", run.Add(1)),
		header: fmt.Sprintf("\x0149=LOAD%d\x0156=VENUE\x0152=", session), buffer: make([]byte, fix.MaxMessage),
		slots: make(chan struct{}, l.window), times: make([]atomic.Int64, l.requests),
	}
	if d.beginString = "FIX.4.2"; session == massSession {
		d.beginString = "FIX.4.4"
	}
	if err := errors.Join(conn.SetDeadline(time.Now().Add(runLimit)), d.logOn()); err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return d, nil
}

// driver is one session of a load.
type driver struct {
	load
	conn                   net.Conn
	symbol, prefix, header string
	beginString            string
	seq                    int
	out, body              []byte
	buffer, unread         []byte
	slots                  chan struct{}
	times                  []atomic.Int64 // by request: when it was sent, and once answered, minus its latency
}

func (d *driver) logOn() error {
	d.queue("A", timestamp(), "98=0\x01108=120\x01141=Y\x01")
	if err := d.flush(); err != nil {
		return err
	}
	reply, err := d.next()
	if err == nil && string(fix.MsgType(reply)) != "A" {
		err = fmt.Errorf("the logon was refused: %q", reply)
	}
	return err
}

func timestamp() string { return time.Now().UTC().Format("20060102-15:04:05.000") }

func (d *driver) queue(msgType, now string, parts ...string) {
	d.seq++
	d.body = append(append(append(d.body[:0], "35="...), msgType...), "\x0134="...)
	d.body = append(append(append(strconv.AppendInt(d.body, int64(d.seq), 10), d.header...), now...), 1)
	for _, part := range parts {
		d.body = append(d.body, part...)
	}
	d.out = append(d.out, fix.Build(d.beginString, d.body)...)
}

func (d *driver) flush() error {
	_, err := d.conn.Write(d.out)
	d.out = d.out[:0]
	return err
}

func (d *driver) send(ctx context.Context, start time.Time) error {
	now := timestamp()
	for i := range d.requests {
		if len(d.slots) == cap(d.slots) || len(d.out) > 16<<10 || d.rate > 0 {
			if err := d.flush(); err != nil {
				return err
			}
			if d.rate > 0 {
				time.Sleep(time.Duration(i)*time.Second/time.Duration(d.rate) - time.Since(start))
			}
			now = timestamp()
		}
		select {
		case d.slots <- struct{}{}:
		case <-ctx.Done():
			return ctx.Err()
		}
		d.times[i].Store(int64(time.Since(start)))
		id, side, price := strconv.Itoa(i), "1", "100.00"
		switch {
		case i%4 == 3 && i >= restFor:
			d.queue("F", now, "11=", d.prefix, id, "\x0141=", d.prefix, strconv.Itoa(i-restFor), "\x0138=100\x0154=1\x0155=", d.symbol, "\x0160=", now, "\x01")
			continue
		case i%4 == 2:
			side = "2"
		case i%4 != 1:
			price = "99." + strconv.Itoa(10+i/4%90)
		}
		d.queue("D", now, "11=", d.prefix, id, "\x0121=1\x0138=100\x0140=2\x0144=", price, "\x0154=", side, "\x0155=", d.symbol, "\x0159=0\x0160=", now, "\x01")
	}
	return d.flush()
}

// receive fails on any reject, and on an answer that was not asked for or comes twice.
func (d *driver) receive(start time.Time) error {
	for answers := 0; answers < d.requests; {
		message, err := d.next()
		if err != nil {
			return err
		}
		var id []byte
		offset := 0
		switch string(value(message, "\x01150=")) {
		case "0":
			id = value(message, "\x0111=")
		case "4":
			// The baseline puts the canceled order's ClOrdID in tag 11.
			if id, offset = value(message, "\x0141="), restFor; id == nil {
				id = value(message, "\x0111=")
			}
		case "1", "2":
			continue
		default:
			if string(fix.MsgType(message)) == "0" {
				continue
			}
		}
		i, err := strconv.Atoi(string(bytes.TrimPrefix(id, []byte(d.prefix))))
		if i += offset; err != nil || i < 0 || i >= d.requests || d.times[i].Load() <= 0 {
			return fmt.Errorf("unexpected %q", message)
		}
		d.times[i].Add(-int64(time.Since(start)))
		answers++
		<-d.slots
	}
	return nil
}

func (d *driver) next() ([]byte, error) {
	for {
		if n, err := fix.Frame(d.unread); n > 0 {
			message := d.unread[:n]
			d.unread = d.unread[n:]
			return message, err
		}
		kept := copy(d.buffer, d.unread)
		n, err := d.conn.Read(d.buffer[kept:])
		if d.unread = d.buffer[:kept+n]; n == 0 {
			return nil, err
		}
	}
}

func value(message []byte, key string) []byte {
	_, rest, found := bytes.Cut(message, []byte(key))
	if !found {
		return nil
	}
	return rest[:bytes.IndexByte(rest, 1)]
}
