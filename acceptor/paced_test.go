package acceptor

import (
	"net"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// sleepyConn has room for a byte every so often, and like a full TCP socket wakes no writer for so little.
type sleepyConn struct {
	net.Conn
	every          time.Duration
	roomAt, expiry time.Time
}

func (c *sleepyConn) SetWriteDeadline(at time.Time) error {
	c.expiry = at
	return nil
}

func (c *sleepyConn) Write(data []byte) (n int, err error) {
	if !time.Now().Before(c.roomAt) {
		n, c.roomAt = 1, time.Now().Add(c.every)
	}
	if n < len(data) {
		time.Sleep(time.Until(c.expiry))
		err = os.ErrDeadlineExceeded
	}
	return n, err
}

func TestAWriteFailsOnlyWhenNothingIsReadForAWholeTimeout(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const timeout = 8 * time.Second
		reader := func(every time.Duration) pacedConn {
			return pacedConn{&sleepyConn{every: every, roomAt: time.Now().Add(every)}, timeout}
		}
		if n, err := reader(timeout - time.Second).Write([]byte("slow")); n != 4 || err != nil {
			t.Errorf("a slow reader: got %d, %v", n, err)
		}
		start := time.Now()
		_, err := reader(time.Hour).Write([]byte("dead"))
		if err == nil || !strings.Contains(err.Error(), "read nothing for 8s") || time.Since(start) != timeout {
			t.Errorf("a dead reader: got %v after %s", err, time.Since(start))
		}
	})
}
