package throttle

import (
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/afex/hystrix-go/hystrix"
	collector "github.com/afex/hystrix-go/hystrix/metric_collector"
)

// circuit is one of hystrix-go's, made to lose no event and to be used again.
type circuit struct {
	*hystrix.CircuitBreaker
	counted receipts
}

// report waits until the event has left hystrix-go's queue. A full queue drops events, and those in it at a reset
// would count against the circuit's next user.
func (c *circuit) report(healthy bool) {
	event := "failure"
	if healthy {
		event = "success"
	}
	if err := c.ReportEvent([]string{event}, time.Now(), 0); err != nil {
		panic("throttle: " + err.Error()) // its queue holds at most this event
	}
	<-c.counted
}

// reset closes the circuit and empties its window, which hystrix-go does only on a success while open. That
// success stays in the new window.
func (c *circuit) reset() {
	configure(c.Name, Policy{Samples: 1, Percent: -1}) // zero would mean the default
	for !c.IsOpen() {
		c.report(false)
	}
	c.report(true)
}

func configure(name string, p Policy) {
	hystrix.ConfigureCommand(name, hystrix.CommandConfig{
		RequestVolumeThreshold: p.Samples,
		ErrorPercentThreshold:  p.Percent,
		SleepWindow:            int(p.Pause.Milliseconds()),
	})
}

// circuitPool keeps circuits for reuse, since each costs two goroutines that nothing can end. There are never more
// than the most breakers that were in trouble at once.
type circuitPool struct {
	mu   sync.Mutex
	free []*circuit
}

var (
	circuits     circuitPool
	circuitsMade atomic.Int64 // names are global to the process
	newReceipts  sync.Map     // by name, for hystrix-go to collect while it makes a circuit
)

func (p *circuitPool) borrow(policy Policy) *circuit {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.free) == 0 {
		p.free = append(p.free, newCircuit())
	}
	c := p.free[len(p.free)-1]
	p.free = p.free[:len(p.free)-1]
	configure(c.Name, policy) // these settings are read at each use, unlike the size of the unused executor pool
	return c
}

func (p *circuitPool) giveBack(c *circuit) {
	c.reset()
	p.mu.Lock()
	defer p.mu.Unlock()
	p.free = append(p.free, c)
}

func newCircuit() *circuit {
	name, c := fmt.Sprint("throttle-", circuitsMade.Add(1)), &circuit{counted: make(receipts, 1)}
	newReceipts.Store(name, c.counted)
	c.CircuitBreaker, _, _ = hystrix.GetCircuit(name) // its error is always nil
	return c
}

// receipts is a metric collector that signals each event. It is nil for a circuit that is not this package's.
type receipts chan struct{}

func init() {
	collector.Registry.Register(func(name string) collector.MetricCollector {
		found, _ := newReceipts.LoadAndDelete(name)
		r, _ := found.(receipts)
		return r
	})
}

func (r receipts) Update(collector.MetricResult) {
	if r != nil {
		r <- struct{}{}
	}
}

func (receipts) Reset() {}
