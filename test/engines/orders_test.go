//go:build cluster

package engines

import (
	"time"

	"fixvenue/internal/fixtest"
)

// Each of these leaves the book empty.

func orderTypes(c, other *client) {
	c.ask("35=D 11=iceberg 54=2 38=30 44=10 111=10 18=6", "35=8 11=iceberg 150=0 111=10 18=6")
	c.ask("35=D 11=post 54=1 38=1 44=10 18=6", "35=8 11=post 150=8 58~WOULD_TAKE")
	c.ask("35=D 11=fok 54=1 38=31 44=10 59=4", "35=8 11=fok 150=0")
	c.expect("35=8 11=fok 150=4 58~NO_LIQUIDITY")
	other.ask("35=D 11=market 54=1 38=8 40=1 110=5", "35=8 11=market 150=0 110=5 !44")
	other.expect(other.filled() + " 11=market 31=10")
	c.expect(c.partFilled() + " 11=iceberg 151=22")

	c.ask("35=D 11=self 54=1 38=1 44=10 2964=3", "35=8 11=self 150=0 !2964")
	for range 2 {
		c.expect("35=8 150=4 58~SELF_TRADE_PREVENTED")
	}

	date := " 432=" + time.Now().AddDate(0, 0, 2).Format("20060102")
	c.ask("35=D 11=dated 54=5 114=N 38=1 44=50 59=6"+date, "35=8 11=dated 150=0 54=5"+date)
	c.ask("35=F 11=undated 41=dated 54=5 38=1", "35=8 11=undated 150=4")
}

func stops(c, other *client) {
	waiting, triggered := c.either("", " 636=N"), c.byDialect(" 150=D 378=4", " 150=D 378=8 636=Y", " 150=L 636=Y")
	c.ask("35=D 11=stop 54=1 38=2 40=3 99=11", "35=8 11=stop 150=0 99=11"+waiting)
	c.ask("35=D 11=stoplimit 54=1 38=2 40=4 99=11 44=12", "35=8 11=stoplimit 150=0 40=4"+waiting)
	other.ask("35=D 11=offer 54=2 38=5 44=11", "35=8 11=offer 150=0")
	c.ask("35=D 11=spark 54=1 38=1 44=11", "35=8 11=spark 150=0")
	c.expect(c.filled() + " 11=spark")
	for _, id := range []string{"stop", "stoplimit"} {
		c.expect("35=8 11=" + id + triggered)
		c.expect(c.filled() + " 31=11 11=" + id)
		other.expect(other.partFilled() + " 11=offer")
	}
	other.expect(other.filled() + " 11=offer")
}

func (f *floor) expire() {
	for _, c := range f.clients {
		// On a busy machine the time may be past before the order arrives.
		for life := time.Second; ; life *= 2 {
			expiry := " 126=" + fixtest.Timestamp(time.Now().Add(life))
			if c.ask("35=D 54=1 38=1 44=1 59=6 11=brief"+life.String()+expiry, "35=8"+expiry).Match("58~BAD_EXPIRY") != nil {
				break
			}
		}
	}
	for _, c := range f.clients {
		c.expect("35=8 11~brief 150=C 39=C")
	}
}

func massRequests(c *client) {
	c.ask("35=D 11=mass1 54=1 38=1 44=1", "35=8 150=0")
	c.ask("35=D 11=mass2 54=2 38=1 44=2", "35=8 150=0")
	c.ask("35=D 11=mass3 54=2 38=1 44=2 55="+otherSymbol, "35=8 150=0")

	c.ask("35=AF 584=all 585=7", "35=8 584=all 150=I !912")
	c.expect("35=8 584=all 150=I")
	for last := c.answers[len(c.answers)-1]; last.Get(912) == ""; {
		last = c.expect("35=8 584=all 150=I")
	}
	if err := c.answers[len(c.answers)-1].Match("911=3 912=Y"); err != nil {
		c.fail("%v", err)
	}

	c.ask("35=q 11=bids 530=1 54=1 55="+symbol, "35=8 11=mass1 150=4 58~CANCELED_IN_MASS")
	c.expect("35=r 11=bids 530=1 531=1 533=1 54=1")
	c.ask("35=q 11=rest 530=7 55=[N/A]", "35=8 150=4")
	c.expect("35=8 150=4")
	c.expect("35=r 11=rest 530=7 531=7 533=2")

	c.ask("35=AF 584=none 585=1 55="+symbol, "35=8 584=none 37=NONE 911=0 912=Y")
	c.ask("35=AF 584=product 585=3", "35=8 584=product 37=NONE 912=Y 58~UNSUPPORTED_INSTRUCTION")
	c.ask("35=q 11=product 530=3", "35=r 11=product 530=3 531=0 532=0")
	c.ask("35=q 11=nothing 530=1 55=NOTHING", "35=r 11=nothing 531=0 532=1")
	c.ask("35=q 11=rest 530=7", "35=r 11=rest 531=0 58~DUPLICATE_CLORDID"+c.byDialect("", " !532", " 532=99"))
}
