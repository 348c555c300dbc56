package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"fixvenue/config"
	"fixvenue/internal/drill/trader"
	"fixvenue/internal/sandbox"
	"fixvenue/spec/decimal"
	"fixvenue/spec/fix"
)

// Market chooses a disposable venue. Its sessions are LOAD1, LOAD2… and its symbols S1, S2…
type Market struct {
	sandbox.Options
	Sessions int
	Symbols  int         // one for each session, if zero
	Dialect  fix.Dialect // FIX 4.2, if zero
	Others   []string    // more sessions, as YAML mappings
	Apart    bool        // a gateway and two engines, each a process, in place of `up`
}

// Venue is a disposable venue with nothing turned off. Its throttles count every request, and refuse none.
type Venue struct {
	*sandbox.Node // that has the FIX port
	Cluster       *sandbox.Cluster
	Members       []trader.Config
}

const unthrottled = "{orders: {rate: 10000000}, cancels: {rate: 10000000}, queries: {rate: 10000000}}"

// Start returns once the venue is ready. Close must follow it.
func (m Market) Start(ctx context.Context, binary sandbox.Binary, dir string) (*Venue, error) {
	nodes := []*sandbox.Node{{Name: "venue", Kind: sandbox.Up}}
	if m.Apart {
		nodes = slices.Delete(sandbox.Pairs(), 1, 2)
	}
	files, err := binary.Cluster(dir, m.Options, nodes)
	if err != nil {
		return nil, err
	}
	m.Options = files.Options
	v := &Venue{Node: nodes[0], Cluster: files, Members: m.Members(files.FIX)}
	var keys strings.Builder
	keys.WriteString("instruments:\n")
	for _, in := range m.instruments() {
		fmt.Fprintf(&keys, "  - {symbol: %s, tick: 0.01, lot: 100, shard: %d}\n", in.Symbol, in.Shard)
	}
	keys.WriteString("sessions:\n")
	for i, member := range v.Members {
		v.Members[i].TLS = files.MemberTLS()
		fmt.Fprintf(&keys, "  - {comp_id: %s, version: %s, throttle: %s}\n", member.CompID, member.Dialect, unthrottled)
	}
	for _, other := range m.Others {
		fmt.Fprintf(&keys, "  - %s\n", other)
	}
	if err = files.Relist(keys.String()); err == nil {
		err = files.Start(ctx, nodes...)
	}
	if err != nil {
		return nil, errors.Join(err, files.Close())
	}
	return v, nil
}

// Close kills the venue. It is an error if that had ended by itself.
func (v *Venue) Close() error { return errors.Join(v.Kill(), v.Cluster.Close()) }

func (m Market) instruments() []config.Instrument {
	list := make([]config.Instrument, cmp.Or(m.Symbols, m.Sessions))
	for i := range list {
		list[i] = config.Instrument{Symbol: fmt.Sprint("S", i+1), Tick: decimal.One / 100, Lot: 100 * decimal.One, Shard: i % max(m.Shards, 1)}
	}
	return list
}

// Members returns the sessions of an acceptor at an address. Each has its own run of the symbols, which spans the
// shards if it is long enough. With too few symbols, they share.
func (m Market) Members(address string) []trader.Config {
	all, members := m.instruments(), make([]trader.Config, m.Sessions)
	for i := range members {
		from := i * len(all) / m.Sessions
		members[i] = trader.Config{
			CompID: fmt.Sprint("LOAD", i+1), VenueCompID: cmp.Or(m.CompID, "VENUE"), Dialect: cmp.Or(m.Dialect, fix.FIX42),
			Gateways: []string{address}, Instruments: all[from:max(from+1, (i+1)*len(all)/m.Sessions)],
		}
	}
	return members
}
