package book

import "fixvenue/book/internal/blocks"

func writeExtra(w *blocks.Writer, x *extra) {
	w.Byte(extraRecord)
	w.Bool(x.PostOnly)
	writeUints(w, uint64(x.MinQty), uint64(x.MaxFloor), uint64(x.slice), uint64(x.ExpireTime))
	w.Bool(x.ExpireByDate)
}

// readExtra keeps what it reads for the order that comes next.
func (rs *restorer) readExtra() {
	var x *extra
	rs.extra, x = rs.extras.Alloc()
	*x = extra{}
	x.PostOnly = rs.in.Bool()
	x.MinQty, x.MaxFloor, x.slice = Qty(rs.in.Uint()), Qty(rs.in.Uint()), Qty(rs.in.Uint())
	x.ExpireTime, x.ExpireByDate = Time(rs.in.Uint()), rs.in.Bool()
}

// possibleExtra reports whether matching an order would come to an end.
func (rs *restorer) possibleExtra(o *order) bool {
	x := rs.iceberg(o)
	return x == nil || !o.open() || x.slice > 0 && x.slices(o.qty) <= MaxSlices
}
