package demo

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"fixvenue/config"
	"fixvenue/internal/fixtest"
)

func TestAMemberFindsAMarketInEveryInstrument(t *testing.T) {
	venue := fixtest.New(t, `
instruments: [{symbol: AAPL, tick: 0.01, lot: 1}, {symbol: OTHER, tick: 0.5, lot: 1}]
sessions: [{comp_id: BROKER1, version: FIX.4.4}]`)
	market, err := Prepare(venue.Config)
	if err != nil {
		t.Fatal(err)
	}
	venue.Start()
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	ended := make(chan error)
	go func() {
		ended <- market.Run(ctx, venue.Address, func() []config.Instrument { return venue.Config.Instruments })
	}()

	member, orders := venue.Member("BROKER1"), 0
	member.LogOn("")
	for _, terms := range []string{"55=AAPL 54=1", "55=AAPL 54=2", "55=OTHER 54=1", "55=OTHER 54=2"} {
		fixtest.Eventually(t, "a fill of "+terms, func() bool {
			orders++
			member.Send(fmt.Sprintf("35=D 11=%d 40=1 38=1 %s", orders, terms))
			reports := member.SkipTo("35=8 151=0")
			return reports[len(reports)-1].Get(39) == "2"
		})
	}
	for _, r := range cast {
		venue.AwaitLog("session=" + r.compID)
	}
	stop()
	if err := <-ended; err != nil || strings.Contains(venue.Log.String(), "level=WARN") {
		t.Errorf("the traders ended with %v, and the venue logged:\n%s", err, &venue.Log)
	}
}
