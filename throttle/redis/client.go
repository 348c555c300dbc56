// Package redis shares a firm's budget between gateways. No request waits for Redis: each is decided from what its
// gateway has leased or last heard, and one goroutine settles up in the background. While Redis is away, each
// gateway keeps to its share.
package redis

import (
	"context"
	"crypto/tls"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	goredis "github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/logging"

	"fixvenue/internal/wake"
)

// Client is one gateway's link to Redis, for any number of firms.
type Client struct {
	options  Options
	redis    *goredis.Client
	gateways atomic.Int64
	down     atomic.Bool
	urgent   wake.Signal
	stop     context.CancelFunc
	stopped  chan struct{}

	mu  sync.Mutex
	due *Budget // those with something to settle, linked through nextDue so that joining allocates nothing
}

// Options say where Redis is. Their functions are called on the client's goroutine, and should be quick.
type Options struct {
	Address, Username, Password string
	TLS                         *tls.Config // nil for plain TCP
	KeyPrefix                   string      // put before every key as it stands
	// Gateways is how many are live, this one included. Open calls it too. Nil means one.
	Gateways func() int
	// OnChange, unless nil, is given the reason when Redis fails, and nil when it is back.
	OnChange func(failure error)
}

const (
	settleEvery = 100 * time.Millisecond // when no gateway is short of a lease
	probeEvery  = time.Second            // when there is nothing to settle
	timeout     = 500 * time.Millisecond
	maxBatch    = 256 // firms in one run of the script, which blocks Redis
)

// The library would print each failed dial, where OnChange reports the failure once.
func init() { logging.Disable() }

// Open does not wait for Redis, since a gateway must start without it. OnChange soon says if it is away.
func Open(options Options) *Client {
	ctx, stop := context.WithCancel(context.Background())
	c := newClient(options)
	c.stop, c.stopped = stop, make(chan struct{})
	c.redis = goredis.NewClient(&goredis.Options{
		Addr: options.Address, Username: options.Username, Password: options.Password, TLSConfig: options.TLS,
		DialTimeout: timeout, ContextTimeoutEnabled: true, DialerRetries: 1, PoolSize: 1,
		MaxRetries: -1, // a script that ran twice would charge twice
	})
	go c.run(ctx)
	return c
}

func newClient(options Options) *Client {
	c := &Client{options: options, urgent: wake.New()}
	c.countGateways()
	return c
}

// Down reports whether Redis is away, so that every budget keeps to its share.
func (c *Client) Down() bool { return c.down.Load() }

// Close returns after the last call of OnChange. Budgets carry on at their shares.
func (c *Client) Close() error {
	c.stop()
	err := c.redis.Close()
	<-c.stopped
	c.down.Store(true)
	return err
}

func (c *Client) run(ctx context.Context) {
	defer close(c.stopped)
	tick := time.NewTicker(settleEvery)
	defer tick.Stop()
	for heard := (time.Time{}); ctx.Err() == nil; {
		if due := c.takeDue(); len(due) > 0 || c.Down() || time.Since(heard) >= probeEvery {
			if err := c.settle(ctx, due); ctx.Err() == nil {
				c.note(err)
			}
			heard = time.Now()
		}
		urgent := c.urgent
		if c.Down() {
			urgent = nil
		}
		select {
		case <-ctx.Done():
		case <-urgent:
		case <-tick.C:
			c.countGateways()
		}
	}
}

func (c *Client) note(err error) {
	if failed := err != nil; c.down.Swap(failed) == failed || c.options.OnChange == nil {
		return
	}
	if err != nil {
		err = fmt.Errorf("share firm budgets through Redis at %s: %w", c.options.Address, err)
	}
	c.options.OnChange(err)
}

func (c *Client) countGateways() {
	n := 1
	if c.options.Gateways != nil {
		n = max(n, c.options.Gateways())
	}
	c.gateways.Store(int64(n))
}

func (c *Client) addDue(b *Budget) {
	c.mu.Lock()
	defer c.mu.Unlock()
	b.nextDue, c.due = c.due, b
}

func (c *Client) takeDue() []*Budget {
	c.mu.Lock()
	defer c.mu.Unlock()
	var due []*Budget
	for c.due != nil {
		b := c.due
		c.due, b.nextDue = b.nextDue, nil
		due = append(due, b)
	}
	return due
}
