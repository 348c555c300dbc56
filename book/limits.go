package book

import (
	"cmp"
	"math"

	"fixvenue/spec/decimal"
)

// of returns that share of a price, rounded down.
func (b BasisPoints) of(price Price) Price { return product(price, Qty(b)).over(10_000) }

// sound returns the rules with what is out of range brought into it.
func (r Rules) sound() Rules {
	return Rules{
		Collar: max(r.Collar, 0), ReferencePx: min(max(r.ReferencePx, 0), decimal.Max),
		MaxQty: max(r.MaxQty, 0), MaxValue: max(r.MaxValue, 0),
		HaltMove: max(r.HaltMove, 0), HaltWindow: max(r.HaltWindow, 0), HaltFor: max(r.HaltFor, 0),
	}
}

// limitsOrders reports whether checkLimits has anything to do.
func (r *Rules) limitsOrders() bool { return int64(r.Collar)|int64(r.MaxQty)|int64(r.MaxValue) != 0 }

// tooDear reports whether qty at price is worth more than MaxValue.
func (r *Rules) tooDear(price Price, qty Qty) bool {
	return r.MaxValue > 0 && product(r.MaxValue, decimal.One).less(product(price, qty))
}

func (l *listing) reference() Price { return cmp.Or(l.last, l.ReferencePx) }

// collar returns the furthest that an order may trade into a side, around a price if there is one.
func (r *Rules) collar(opposite *ladder, around Price) rank {
	if r.Collar == 0 || around == 0 {
		return noLimit
	}
	from := opposite.rank(around)
	return from + min(rank(r.Collar.of(around)), noLimit-max(from, 0))
}

// checkLimits returns the Rule that an order's sound terms break. A stop that is to wait meets the collar later.
func (in *instrument) checkLimits(terms *Command, waits bool) Reason {
	_, opposite := in.sides(terms.Side)
	price := cmp.Or(terms.price(), terms.StopPx)
	if !waits && in.MaxValue > 0 && (price == 0 || terms.Side != Buy) {
		price = max(price, opposite.bestPrice())
	}
	switch {
	case in.MaxQty > 0 && terms.Qty > in.MaxQty:
		return OverMaxQty
	case in.tooDear(price, terms.Qty):
		return OverMaxValue
	case !waits && !terms.OrdType.AtMarket() && opposite.rank(terms.Price) > in.collar(opposite, in.reference()):
		return OutsideCollar
	}
	return 0
}

// confine narrows the limit of a market or stop order, whose prices checkLimits could not know. If it does, it says why.
func (in *instrument) confine(o *order, limit rank) (_ rank, why Reason) {
	_, opposite := in.sides(o.side)
	around := in.reference()
	if around == 0 && o.ordType.AtMarket() {
		around = opposite.bestPrice()
	}
	if edge := in.collar(opposite, around); edge < limit {
		limit, why = edge, OutsideCollar
	}
	if in.MaxValue == 0 {
		return limit, why
	}
	// A buyer's prices rise as it trades, and a seller's first is its highest.
	dearest := product(in.MaxValue, decimal.One).over(o.qty)
	switch {
	case o.side == Buy && rank(dearest) < limit:
		return rank(dearest), OverMaxValue
	case o.side != Buy && opposite.bestPrice() > dearest:
		return math.MinInt64, OverMaxValue
	}
	return limit, why
}
