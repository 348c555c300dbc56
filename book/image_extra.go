package book

import "fixvenue/book/internal/blocks"

func writeExtra(w *blocks.Writer, x *extra) {
	w.Byte(extraRecord)
	w.Bool(x.PostOnly)
	w.Uint(uint64(x.MinQty))
}

// readExtra keeps what it reads for the order that comes next.
func (rs *restorer) readExtra() {
	var x *extra
	rs.extra, x = rs.extras.Alloc()
	*x = extra{}
	x.PostOnly = rs.in.Bool()
	x.MinQty = Qty(rs.in.Uint())
}
