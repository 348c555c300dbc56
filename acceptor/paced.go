package acceptor

import (
	"errors"
	"fmt"
	"net"
	"os"
	"time"
)

// pacedConn fails a write only when the member has taken none of it for a whole timeout, so a slow reader is paced
// and a dead one is dropped.
type pacedConn struct {
	net.Conn
	timeout time.Duration
}

// writeTries is how often a blocked write is tried within the timeout. The kernel wakes a writer only when a third
// of its buffer is free, which can be over a megabyte, so only trying shows that a slow reader has made room.
const writeTries = 8

func (c pacedConn) Write(data []byte) (int, error) {
	for written, fruitless := 0, 0; ; {
		if err := c.SetWriteDeadline(time.Now().Add(c.timeout / writeTries)); err != nil {
			return written, err
		}
		n, err := c.Conn.Write(data[written:])
		written += n
		switch fruitless++; {
		case !errors.Is(err, os.ErrDeadlineExceeded):
			return written, err
		case n > 0:
			fruitless = 0
		case fruitless == writeTries:
			return written, fmt.Errorf("the member has read nothing for %s", c.timeout)
		}
	}
}
