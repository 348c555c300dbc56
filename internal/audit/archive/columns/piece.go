package columns

import "google.golang.org/protobuf/encoding/protowire"

// piece is a field of a Protobuf message.
type piece struct {
	tag, style, value uint64
	bytes             []byte
}

// parse reports false unless the pieces give back exactly these bytes.
func parse(pieces []piece, data []byte) ([]piece, bool) {
	for len(data) > 0 {
		var f piece
		var n int
		if f.tag, n = protowire.ConsumeVarint(data); n != protowire.SizeVarint(f.tag) || f.tag < 8 || f.tag >= maxTag {
			return nil, false
		}
		switch data = data[n:]; protowire.Type(f.tag & 7) {
		case protowire.VarintType:
			if f.value, n = protowire.ConsumeVarint(data); n != protowire.SizeVarint(f.value) {
				n = -1
			}
		case protowire.Fixed64Type:
			f.value, n = protowire.ConsumeFixed64(data)
		case protowire.BytesType:
			if f.bytes, n = protowire.ConsumeBytes(data); n-len(f.bytes) == 3 {
				f.style = padded
			} else if n != protowire.SizeBytes(len(f.bytes)) {
				n = -1
			}
		default:
			n = -1
		}
		if n < 0 {
			return nil, false
		}
		pieces, data = append(pieces, f), data[n:]
	}
	return pieces, true
}
