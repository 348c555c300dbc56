package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"

	"go.etcd.io/etcd/client/pkg/v3/fileutil"
)

// The namespace is ours alone, so the ports can be fixed.
const fixAddress = "127.0.0.1:9878"

var venueFile = `comp_id: VENUE
instruments:
  - {symbol: A, tick: 0.01, lot: 1}
  - {symbol: B, tick: 0.01, lot: 1}
  - {symbol: C, tick: 0.01, lot: 1}
  - {symbol: D, tick: 0.01, lot: 1}
sessions:
  - &load {comp_id: LOAD1, version: FIX.4.2, throttle: {orders: {rate: 10000000}, cancels: {rate: 10000000}}}
  - {<<: *load, comp_id: LOAD2}
  - {<<: *load, comp_id: LOAD3}
  - {<<: *load, comp_id: LOAD4}
  - {comp_id: LOAD5, version: FIX.4.2}
  - {<<: *load, comp_id: LOAD6, version: FIX.4.4}
` + subscriberSessions()

func subscriberSessions() (text string) {
	for n := range subscribers {
		text += fmt.Sprintf("  - {comp_id: LOAD%d, version: FIX.4.2, role: market_data}\n", firstSubscriber+n)
	}
	return text
}

type server struct{ cmd *exec.Cmd }

func startBaseline(ctx context.Context) (*server, error) { return start(ctx, "./baseline", "9878") }

func startVenue(ctx context.Context) (*server, error) {
	err := errors.Join(os.RemoveAll(filepath.Join(*isolated, "venue-data")), os.WriteFile(filepath.Join(*isolated, "fixvenue.yaml"), []byte(venueFile), 0o600))
	if err != nil {
		return nil, err
	}
	syscall.Sync() // or the disk would still be busy with the last run's files
	return start(ctx, "./fixvenue", "up")
}

func start(ctx context.Context, program string, args ...string) (*server, error) {
	s := &server{exec.CommandContext(ctx, program, args...)}
	s.cmd.Dir = *isolated
	if err := s.cmd.Start(); err != nil {
		return nil, err
	}
	for range 300 {
		time.Sleep(100 * time.Millisecond)
		if conn, err := new(net.Dialer).DialContext(ctx, "tcp", fixAddress); err == nil {
			return s, conn.Close()
		}
	}
	s.stop()
	return nil, fmt.Errorf("%s did not start listening", program)
}

// stop returns the server's peak resident memory in bytes.
func (s *server) stop() int64 {
	_ = s.cmd.Process.Kill()
	_ = s.cmd.Wait() // it was killed
	return s.cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss << 10
}

// bareSync returns the median cost of making a small write durable in a preallocated file.
func bareSync() (_ time.Duration, err error) {
	file, err := os.Create(filepath.Join(*isolated, "sync"))
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	err = fileutil.Preallocate(file, 1<<26, true)
	times := make([]time.Duration, 2000)
	for i := 0; i < len(times) && err == nil; i++ {
		start := time.Now()
		_, err = file.WriteAt(make([]byte, 1000), int64(i)*1000)
		err = errors.Join(err, fileutil.Fdatasync(file))
		times[i] = time.Since(start)
	}
	return median(times), err
}
