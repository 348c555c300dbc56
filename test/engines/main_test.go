//go:build cluster

// Package engines trades on the real binary from the FIX engines that members run, in every dialect and with the
// settings that `fixvenue spec` writes. Each engine validates what it gets against the standard dictionaries, and then
// over TLS against the venue's own, and must reject nothing.
package engines

import (
	"testing"

	"fixvenue/config"
	"fixvenue/internal/sandbox"
	"fixvenue/spec/fix"
)

// The instruments are on different shards.
const symbol, otherSymbol = "STOCK0", "STOCK1"

func TestEngines(t *testing.T) {
	binary, err := sandbox.Build(t.Context(), t.TempDir())
	must(t, err)
	t.Run("QuickFIXGo", func(t *testing.T) { newFloor(t, binary, true).tradeFromQuickFIXGo() })
	for name, build := range map[string]func(*testing.T) engine{"QuickFIXJ": buildQuickFIXJ, "QuickFIXCpp": buildQuickFIXCpp} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			e := build(t)
			for dictionaries, standard := range map[string]bool{"Standard": true, "Ours": false} {
				e.standard = standard
				t.Run(dictionaries, func(t *testing.T) { newFloor(t, binary, !standard).prove(e) })
			}
		})
	}
}

func (f *floor) prove(e engine) {
	for _, s := range f.sessions(config.Trading) {
		f.clients = append(f.clients, f.start(e, s.CompID, s.Version))
	}
	f.logOn()
	copies := f.startCopies(e)
	for i, c := range f.clients {
		other := f.clients[(i+1)%len(f.clients)]
		f.trade(c, other)
		refusals(c)
		orderTypes(c, other)
		stops(c, other)
		if c.dialect != fix.FIX42 {
			massRequests(c)
		}
		referenceData(c)
		f.marketData(c, other)
	}
	f.halt()
	f.expire()
	f.fillWhileAway()
	f.checkCopies(copies)
	for _, c := range f.clients {
		f.throttle(c)
	}
	f.resendEverything()
	f.crash()
	f.idle()
	f.shutDown()
	f.validationIsOn()
	for _, c := range f.clients {
		c.checkCoverage()
	}
}

// checkCoverage holds the test to the codec's tables, so that a new message cannot go untried.
func (c *client) checkCoverage() {
	for word, defs := range map[string][]fix.MessageDef{"sent": fix.Inbound, "accepted": fix.Outbound} {
		for _, def := range defs {
			// Engines keep a gap fill from their application, and a sent reject would have failed the test.
			hidden := def.MsgType == "4" || word == "sent" && (def.MsgType == "3" || def.MsgType == "j")
			if def.In.Has(c.dialect) && !hidden && !c.seen[word+" "+def.MsgType] {
				c.t.Errorf("%s never %s a %s", c.compID, word, def.Name)
			}
		}
	}
}
