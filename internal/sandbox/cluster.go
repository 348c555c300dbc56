package sandbox

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"fixvenue/internal/drill/trader"
)

// Cluster is a venue and its nodes.
type Cluster struct {
	*Venue
	Nodes  []*Node
	binary Binary
}

// Node is one of a venue's processes, across its restarts.
type Node struct {
	Name     string
	Kind     Kind
	Flags    []string
	Detoured bool // it reaches Kafka and etcd through their detours

	FIX, Admin string // addresses; an engine has no FIX
	*Process          // the latest
	running    bool
}

// Kind is the subcommand that a node runs.
type Kind string

// The kinds of node.
const (
	Gateway Kind = "gateway"
	Engine  Kind = "engine"
	Up      Kind = "up"
)

// Pairs returns the usual nodes: two gateways, and two engines that each run every shard.
func Pairs() []*Node {
	return []*Node{{Name: "gw1", Kind: Gateway}, {Name: "gw2", Kind: Gateway}, {Name: "a", Kind: Engine}, {Name: "b", Kind: Engine}}
}

// Cluster gives nodes their ports, the venue's own to the first, and starts none. Close must follow it.
func (b Binary) Cluster(dir string, options Options, nodes []*Node) (*Cluster, error) {
	v, err := New(dir, options)
	if err != nil {
		return nil, err
	}
	more, err := v.ports.Reserve(2 * (len(nodes) - 1))
	if err != nil {
		return nil, errors.Join(err, v.Close())
	}
	addresses := append([]string{v.FIX, v.Admin}, more...)
	for i, n := range nodes {
		if n.Admin = addresses[2*i+1]; n.Kind != Engine {
			n.FIX = addresses[2*i]
		}
	}
	return &Cluster{Venue: v, Nodes: nodes, binary: b}, nil
}

// Node returns the node with a name, or nil.
func (c *Cluster) Node(name string) *Node {
	if i := slices.IndexFunc(c.Nodes, func(n *Node) bool { return n.Name == name }); i >= 0 {
		return c.Nodes[i]
	}
	return nil
}

// Of returns the nodes of a kind.
func (c *Cluster) Of(kind Kind) []*Node {
	return slices.DeleteFunc(slices.Clone(c.Nodes), func(n *Node) bool { return n.Kind != kind })
}

// Revive starts every node that is not running, and waits until those are ready.
func (c *Cluster) Revive(ctx context.Context) error {
	return c.Start(ctx, slices.DeleteFunc(slices.Clone(c.Nodes), func(n *Node) bool { return n.running })...)
}

// Start starts nodes together, and waits until they are ready. Each adds its output to a file in the venue's folder.
func (c *Cluster) Start(ctx context.Context, nodes ...*Node) error {
	starting, ctx := errgroup.WithContext(ctx)
	for _, n := range nodes {
		starting.Go(func() error {
			command := c.binary.command(c.Venue, c.args(n))
			command.Name, command.LogFile = string(n.Kind)+" "+n.Name, filepath.Join(c.Dir, n.Name+".log")
			p, err := command.Start()
			if err != nil {
				return err
			}
			n.Process, n.running = &Process{p, n.Admin}, true
			return n.Ready(ctx)
		})
	}
	return starting.Wait()
}

func (c *Cluster) args(n *Node) []string {
	args := []string{string(n.Kind), "--config", c.ConfigFile}
	if n.Detoured {
		args[2] = filepath.Join(c.Dir, detourFile)
	}
	if n.Kind != Up {
		args = append(args, "--node", n.Name, "--admin", n.Admin)
	}
	if n.Kind == Gateway {
		args = append(args, "--listen", n.FIX)
	}
	return append(args, n.Flags...)
}

// Traders returns the venue's traders, spread over the gateways. Each knows of them all.
func (c *Cluster) Traders(seed uint64, heartBtInt time.Duration) []trader.Config {
	return c.spread(c.Venue.Traders(seed, heartBtInt))
}

// Watchers returns the venue's watchers, spread likewise.
func (c *Cluster) Watchers(heartBtInt time.Duration) []trader.Config {
	return c.spread(c.Venue.Watchers(heartBtInt))
}

func (c *Cluster) spread(members []trader.Config) []trader.Config {
	var gateways []string
	for _, n := range c.Nodes {
		if n.FIX != "" {
			gateways = append(gateways, n.FIX)
		}
	}
	return trader.Spread(members, gateways)
}

// Stop ends each node in turn with SIGTERM, and reports any that does not stop cleanly or had ended by itself.
func (c *Cluster) Stop(ctx context.Context) (err error) {
	for _, n := range c.Nodes {
		if n.running {
			err = errors.Join(err, n.Terminate(ctx))
		}
	}
	return err
}

// Close kills what still runs, and gives up the ports.
func (c *Cluster) Close() error {
	for _, n := range c.Nodes {
		if n.Process != nil {
			_ = n.Kill() // it is gone either way
		}
	}
	return c.Venue.Close()
}

// Kill ends the node with SIGKILL, and leaves it for Revive.
func (n *Node) Kill() error {
	n.running = false
	return n.Process.Kill()
}

// Terminate ends the node with SIGTERM, and leaves it for Revive.
func (n *Node) Terminate(ctx context.Context) error {
	n.running = false
	return n.Process.Terminate(ctx)
}
