package record

import (
	"encoding/binary"
	"errors"

	"google.golang.org/protobuf/encoding/protowire"
)

// ErrMalformed reports bytes that are not the Protobuf message that they should be.
var ErrMalformed = errors.New("malformed record")

// fields steps through the fields of one Protobuf message.
type fields struct {
	rest  []byte
	num   protowire.Number
	value uint64 // of a number field
	bytes []byte // of a length-delimited field
	err   error
}

// next moves to the next field, and reports whether there is one.
func (f *fields) next() bool {
	b := f.rest
	if len(b) == 0 {
		return false
	}
	tag, n := uint64(b[0]), 1
	if tag >= 0x80 {
		if tag, n = protowire.ConsumeVarint(b); n < 0 {
			return f.fail()
		}
	}
	b = b[n:]
	f.num, f.value, f.bytes = protowire.Number(tag>>3), 0, nil
	switch protowire.Type(tag & 7) {
	case protowire.VarintType:
		f.value, n = protowire.ConsumeVarint(b)
	case protowire.BytesType:
		f.bytes, n = protowire.ConsumeBytes(b)
	case protowire.Fixed64Type:
		f.value, n = protowire.ConsumeFixed64(b)
	default:
		n = -1
	}
	if n < 0 {
		return f.fail()
	}
	f.rest = b[n:]
	return true
}

func (f *fields) fail() bool {
	f.rest, f.err = nil, ErrMalformed
	return false
}

// cut removes the first element from a run of the repeated field num, and returns it. Were it generic, every run
// that a caller steps through would move to the heap.
func cut(run *[]byte, num protowire.Number) ([]byte, error) {
	f := fields{rest: *run}
	if !f.next() || f.num != num {
		return nil, ErrMalformed
	}
	*run = f.rest
	return f.bytes, nil
}

type integer interface {
	~uint8 | ~int | ~int64 | ~uint64
}

// putTag writes the tag of a field numbered below 2048.
func putTag(dst []byte, num protowire.Number, typ protowire.Type) []byte {
	if num < 16 {
		return append(dst, byte(num)<<3|byte(typ))
	}
	return append(dst, byte(num)<<3|byte(typ)|0x80, byte(num>>4))
}

// putInt and putBytes are small enough to be inlined, so a field that is absent, as most are, costs no call.
func putInt[T integer](dst []byte, num protowire.Number, v T) []byte {
	if v == 0 {
		return dst
	}
	return putVarint(dst, num, uint64(v))
}

//go:noinline
func putVarint(dst []byte, num protowire.Number, v uint64) []byte {
	return binary.AppendUvarint(putTag(dst, num, protowire.VarintType), v)
}

func putFixed[T integer](dst []byte, num protowire.Number, v T) []byte {
	return protowire.AppendFixed64(putTag(dst, num, protowire.Fixed64Type), uint64(v))
}

func putBool(dst []byte, num protowire.Number, v bool) []byte {
	if !v {
		return dst
	}
	return putVarint(dst, num, 1)
}

func putBytes(dst []byte, num protowire.Number, v []byte) []byte {
	if len(v) == 0 {
		return dst
	}
	return putDelimited(dst, num, v)
}

//go:noinline
func putDelimited(dst []byte, num protowire.Number, v []byte) []byte {
	return append(binary.AppendUvarint(putTag(dst, num, protowire.BytesType), uint64(len(v))), v...)
}

// begin opens a nested message, and returns where its content starts. Its length always takes three bytes,
// which Protobuf allows, so that the content is written once and never moved.
func begin(dst []byte, num protowire.Number) ([]byte, int) {
	dst = append(putTag(dst, num, protowire.BytesType), 0, 0, 0)
	return dst, len(dst)
}

// end closes the nested message whose content began at start.
func end(dst []byte, start int) []byte {
	n := len(dst) - start
	if n >= 1<<21 {
		panic("record: nested message over 2 MiB")
	}
	dst[start-3], dst[start-2], dst[start-1] = byte(n)|0x80, byte(n>>7)|0x80, byte(n>>14)
	return dst
}
