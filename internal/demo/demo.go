// Package demo is a simulated market: traders with FIX sessions of their own, who quote and trade every instrument
// at a low rate. They trade only on a venue that Prepare has found to be a toy, in the same process.
package demo

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"fixvenue/book"
	"fixvenue/config"
	"fixvenue/spec/fix"
	"fixvenue/throttle"
)

// role is one of the cast.
type role struct {
	compID, firm string
	dialect      fix.Dialect
	maker        bool
	rate         float64 // requests a second, on average
}

var cast = []role{
	{"SIM-MAKER1", "SIM-ALDER", fix.FIX44, true, 10},
	{"SIM-MAKER2", "SIM-BIRCH", fix.FIX50SP2, true, 7},
	{"SIM-MAKER3", "SIM-CEDAR", fix.FIX42, true, 5},
	{"SIM-ALGO", "SIM-ELM", fix.FIX50SP2, false, 3},
	{"SIM-FUND", "SIM-LARCH", fix.FIX44, false, 1.5},
	{"SIM-RETAIL", "SIM-ROWAN", fix.FIX42, false, 1.5},
}

// pace is how often each trader has the chance to act.
const pace = 20 * time.Millisecond

// Market is the simulated traders of one venue.
type Market struct{ compID string }

// Prepare adds the traders' sessions to a venue that has yet to start, unless the venue may be a real one.
func Prepare(cfg *config.Venue) (*Market, error) {
	if err := checkToy(cfg); err != nil {
		return nil, err
	}
	for _, r := range cast {
		if cfg.CompID == r.compID || slices.ContainsFunc(cfg.Sessions, func(s config.Session) bool { return s.CompID == r.compID || s.Firm == r.firm }) {
			return nil, fmt.Errorf("--demo needs the CompID %s and the firm %s for a trader of its own; rename yours", r.compID, r.firm)
		}
	}
	if err := Claim(cfg.DataDir); err != nil {
		return nil, err
	}
	for _, r := range cast {
		cfg.Sessions = append(cfg.Sessions, r.session())
	}
	return &Market{cfg.CompID}, nil
}

// session has budgets small enough for their use to show in the console.
func (r role) session() config.Session {
	limit := throttle.Limit{Rate: 40, Burst: 200}.WithDefaults()
	return config.Session{
		CompID: r.compID, Firm: r.firm, Version: r.dialect, Role: config.Trading, Timestamps: fix.Millis,
		CancelOnDisconnect: true, Terms: book.Terms{DefaultSelfTrade: book.CancelOldest},
		Throttle: config.Throttle{Orders: limit, Cancels: limit, Queries: limit, InFlight: 1000},
	}
}

// Run trades whatever is listed, at the address that the prepared venue has bound, until ctx ends. Then it logs out.
func (m *Market) Run(ctx context.Context, address string, listed func() []config.Instrument) error {
	random := rand.New(rand.NewPCG(rand.Uint64(), 0))
	var (
		traders     []*trader
		instruments board
		looked      time.Time
	)
	for _, r := range cast {
		traders = append(traders, newTrader(r, &instruments, random))
	}
	floor, err := connect(address, m.compID, traders)
	if err != nil {
		return fmt.Errorf("starting the simulated traders: %w", err)
	}
	defer floor.initiator.Stop()

	ticks := time.NewTicker(pace)
	defer ticks.Stop()
	mood := drift{spread: 0.3, memory: 15 * time.Second}
	for {
		select {
		case <-ctx.Done():
			return nil
		case now := <-ticks.C:
			if now.Sub(looked) > 2*time.Second {
				instruments.update(listed())
				looked = now
			}
			floor.step(now, pace.Seconds()*math.Exp(mood.at(now, random)))
		}
	}
}
