//go:build cluster

package engines

import (
	"fmt"

	"fixvenue/internal/fixtest"
)

// attached is what an order carries for its reports to echo.
func (c *client) attached() string {
	return " 1=ACCOUNT7" + c.either(" 47=A", " 528=A 453=2 448=DESK 447=D 452=1 802=1 523=LONDON 803=1 448=JANE 447=D 452=11")
}

func (c *client) partFilled() string { return "35=8 39=1 " + c.either("150=1", "150=F") }
func (c *client) filled() string     { return "35=8 39=2 151=0 " + c.either("150=2", "150=F") }
func (c *client) status() string     { return "35=8 " + c.either("20=3", "150=I") }

// trade takes orders through every state, with a rotation in the life of one. It leaves the book empty.
func (f *floor) trade(c, other *client) {
	c.ask("35=D 50=JANE 11=sell 54=2 38=100 44=10.5 59=1"+c.attached(), "35=8 57=JANE 11=sell 150=0 39=0"+c.attached())
	other.ask("35=D 11=part 54=1 38=40 44=11", "35=8 11=part 150=0")
	other.expect(other.filled() + " 11=part 32=40 31=10.5")
	c.expect(c.partFilled() + " 11=sell 32=40 151=60" + c.attached())

	f.operate("rotate")

	c.ask("35=G 11=less 41=sell 54=2 38=90 44=10.25"+c.attached(), "35=8 11=less 41=sell 150=5 39=1 151=50"+c.attached())
	request := c.either("", " 790=query")
	c.ask("35=H 11=less 54=2"+request, c.status()+" 11=less 39=1 14=40"+request)
	other.ask("35=D 11=ioc 54=1 38=80 44=11 59=3", "35=8 11=ioc 150=0")
	other.expect(other.partFilled() + " 11=ioc 32=50 31=10.25")
	other.expect("35=8 11=ioc 150=4 39=4 14=50 58~NO_LIQUIDITY")
	c.expect(c.filled() + " 11=less 14=90")

	c.ask("35=D 11=bid 54=1 38=5 44=9", "35=8 11=bid 150=0")
	c.ask("35=G 11=higher 41=bid 54=1 38=5 44=9.5", "35=8 11=higher 150=5 "+c.either("39=5", "39=0"))
	c.ask("35=F 11=cancel 41=higher 54=1 38=5", "35=8 11=cancel 41=higher 150=4 39=4")
	c.ask("35=1 112=ping", "35=0 112=ping")
}

// refusals draws every kind of message that says no, with the reasons whose values differ by dialect.
func refusals(c *client) {
	c.ask("35=H 11=nobody 54=1", c.status()+" 39=8 58~UNKNOWN_ORDER")
	c.ask("35=D 11=tick 54=1 38=1 44=1.001"+c.attached(), "35=8 11=tick 150=8 58~OFF_TICK"+c.attached())
	c.ask("35=D 11=lot 54=1 38=0.5 44=1", "35=8 11=lot 150=8 58~OFF_LOT")
	c.ask("35=D 11=opening 54=1 38=1 44=1 59=2", "35=8 11=opening 150=8 58~UNSUPPORTED_TIME_IN_FORCE")
	c.ask("35=D 11=bid 54=1 38=1 44=1", "35=8 11=bid 150=8 58~DUPLICATE_CLORDID")
	c.ask("35=F 11=late 41=less 54=2 38=90", "35=9 11=late 39=2 434=1 102=0")
	c.ask("35=G 11=lost 41=nobody 54=1 38=1 44=1", "35=9 11=lost 434=2 102=1")
	c.ask("35=D 50=JANE 11=float 54=1 38=1 44=1e-5", "35=3 57=JANE 372=D 371=44 373=6")
	c.ask("35=R 115=FUND 131=quote 146=1 55="+symbol, "35=j 128=FUND 372=R 379=quote 380=3")
}

// throttle has each kind of request refused for its rate. None of them can reach an order.
func (f *floor) throttle(c *client) {
	for _, kind := range []struct{ budget, request, refusal string }{
		{"orders", "35=D 11=order%d 54=1 38=1 44=1.001", "35=8 150=8"},
		{"cancels", "35=F 11=cancel%d 41=nobody 54=1 38=1", "35=9 434=1"},
		{"queries", "35=H 11=query%d 54=1", "35=j 380=4"},
	} {
		limit, n := fmt.Sprintf("session/%s/%s", c.compID, kind.budget), 0
		f.operate("limits", "set", limit, "--rate", "1", "--burst", "1")
		throttled := func() bool {
			n++
			return c.ask(fmt.Sprintf(kind.request, n), "58~:").Match(kind.refusal+" 58~THROTTLED") == nil
		}
		fixtest.Eventually(f, limit+" to refuse a request", throttled)
		f.operate("limits", "reset", limit)
		fixtest.Eventually(f, limit+" to pass requests again", func() bool {
			throttled() // uses up the one request that the lowered limit may have saved
			return !throttled()
		})
	}
}
