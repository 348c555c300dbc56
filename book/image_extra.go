package book

import "fixvenue/book/internal/blocks"

func writeExtra(w *blocks.Writer, x *extra) {
	w.Byte(extraRecord)
	w.Bool(x.PostOnly)
	writeUints(w, uint64(x.MinQty), uint64(x.MaxFloor), uint64(x.slice), uint64(x.ExpireTime))
	w.Bool(x.ExpireByDate)
	writeUints(w, uint64(x.StopPx), uint64(x.since))
	w.Bool(x.triggered)
	w.Bool(x.held)
	w.Byte(byte(x.SelfTrade))
}

// readExtra keeps what it reads for the order that comes next.
func (rs *restorer) readExtra() {
	var x *extra
	rs.extra, x = rs.extras.Alloc()
	*x = extra{}
	x.PostOnly = rs.in.Bool()
	x.MinQty, x.MaxFloor, x.slice = Qty(rs.in.Uint()), Qty(rs.in.Uint()), Qty(rs.in.Uint())
	x.ExpireTime, x.ExpireByDate = Time(rs.in.Uint()), rs.in.Bool()
	x.StopPx, x.since, x.triggered = Price(rs.in.Uint()), EventNum(rs.in.Uint()), rs.in.Bool()
	x.held, x.SelfTrade = rs.in.Bool(), SelfTrade(rs.in.Byte())
}

// possibleExtra reports whether an order can wait or rest where its terms put it, and be matched to an end.
func (rs *restorer) possibleExtra(o *order) bool {
	switch {
	case !o.open():
		return true
	case o.ordType.stops() && o.extra == 0, rs.slices(o) > MaxSlices:
		return false
	case rs.waiting(o):
		return o.cumQty == 0
	}
	return mayRest(o.ordType, o.timeInForce) && (rs.handling(o).MaxFloor <= 0 || rs.extras.At(o.extra).slice > 0)
}
