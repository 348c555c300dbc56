//go:build cluster

package engines

import (
	"fixvenue/internal/fixtest"
	"fixvenue/spec/fix"
)

func referenceData(c *client) {
	terms := c.byDialect(`58="tick 0.01, lot 1"`, `561=1 58~"tick 0.01"`, "969=0.01")
	c.ask("35=c 320=one 321=0 55="+symbol, "35=d 320=one 323=1 55="+symbol+" "+terms)
	c.ask("35=c 320=none 321=0 55=NOTHING", "35=d 320=none 323=6")
	c.send("35=c 320=all 321=3")
	for range c.venue.Instruments() {
		c.expect("35=d 320=all " + c.either("323=4 393=4", "323=1"))
	}
	if c.dialect != fix.FIX42 {
		c.ask("35=x 320=list 559=4", "35=y 320=list 560=0 393=4 893=Y 146=4 561~")
		c.ask("35=x 320=none 559=0 55=NOTHING", "35=y 320=none 560=2")
	}
	c.ask("35=e 324=none 263=0 55=NOTHING", "35=f 324=none 326=20")
}

func marketDataRequest(id, subscription, symbol string) string {
	return "35=V 262=" + id + " 263=" + subscription + " 264=0 265=1 267=3 269=0 269=1 269=2 146=1 55=" + symbol
}

// marketData has c watch other trade with itself, and an operator bust that trade. It leaves the book empty.
func (f *floor) marketData(c, other *client) {
	c.ask(marketDataRequest("none", "0", "NOTHING"), "35=Y 262=none 281=0")
	c.ask(marketDataRequest("live", "1", symbol), "35=W 262=live !269")
	c.ask(marketDataRequest("live", "1", symbol), "35=Y 262=live 281=1")

	other.ask("35=D 11=shown 54=2 38=9 44=12 111=5", "35=8 11=shown 150=0")
	c.expect("35=X 262=live 268=1 279=0 269=1 270=12 271=5 346=1")
	other.ask("35=D 11=taker 54=1 38=2 44=12", "35=8 11=taker 150=0")
	fills := []fixtest.Message{other.expect("35=8 32=2"), other.expect("35=8 32=2")}
	trade := c.expect("35=X 268=2 279=0 269=2 270=12 271=2 288=TAKER 279=1 269=1 271=3").Get(278)
	c.ask(marketDataRequest("once", "0", symbol), "35=W 262=once 269=1 270=12 271=3")

	f.operate("bust", trade, "--reason", "a test")
	c.expect("35=X 279=2 285=0 269=2 278=" + trade)
	for range fills {
		bust := other.expect("35=8 32=2 31=12 14=0 " + other.either("20=1", "150=H"))
		if id := bust.Get(19); id != fills[0].Get(17) && id != fills[1].Get(17) {
			other.fail("a bust of neither fill: %s", bust)
		}
	}

	other.ask("35=F 11=unshown 41=shown 54=2 38=9", "35=8 11=unshown 150=4")
	c.expect("35=X 279=2 269=1 270=12 !271")
	c.send(marketDataRequest("live", "2", symbol))
	c.ask(marketDataRequest("live", "2", symbol), "35=Y 262=live 58~UNKNOWN_REQUEST_ID")
}

// halt takes an instrument, and then the venue, through each state that an operator can set.
func (f *floor) halt() {
	for _, scope := range []struct {
		args                              []string
		request, open, halted, cancelOnly string
	}{
		{[]string{symbol}, "35=e 324=s 55=" + symbol, "35=f 324=s 326=17", "35=f 326=2", "35=f 326=4"},
		{[]string{"--all"}, "35=g 335=s", "35=h 335=s 340=2", "35=h 340=1 58~HALTED", "35=h 340=1 58~CANCEL_ONLY"},
	} {
		for _, c := range f.clients {
			c.ask(scope.request+" 263=1", scope.open+" 325=N")
		}
		for _, step := range []struct{ command, status, refusal string }{
			{"halt", scope.halted, "MARKET_HALTED"}, {"cancel-only", scope.cancelOnly, "MARKET_CANCEL_ONLY"}, {"resume", scope.open, ""},
		} {
			f.operate(append([]string{step.command, "--reason", "a test"}, scope.args...)...)
			for _, c := range f.clients {
				if c.expect(step.status + " 325=Y"); step.refusal != "" {
					c.ask("35=D 54=1 38=1 44=1 11="+step.command+scope.args[0], "35=8 150=8 103=2 58~"+step.refusal)
				}
			}
		}
		for _, c := range f.clients {
			c.send(scope.request + " 263=2")
			c.ask(scope.request+" 263=2", "35=j 379=s 58~UNKNOWN_REQUEST_ID")
		}
	}
}
