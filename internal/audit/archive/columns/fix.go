package columns

import (
	"bytes"
	"encoding/binary"
	"strconv"

	"fixvenue/spec/fix"
)

const soh = 1

// messages stores a count, then for each message its tags, its BeginString, and its values.
func (p *Packer) messages(b *branchOut, data []byte) {
	count := 0
	for rest := data; len(rest) > 0; count++ {
		_, rest = fix.Split(rest)
	}
	p.number(b, int64(count))
	for len(data) > 0 {
		var (
			message []byte
			room    [48]piece
			scratch [96]byte
		)
		message, data = fix.Split(data)
		version, pieces := parseFIX(room[:0], message)
		if pieces == nil {
			p.asItIs(b, message)
			continue
		}
		shape := scratch[:0]
		for _, f := range pieces {
			shape = binary.AppendUvarint(shape, f.tag)
		}
		p.word(b, shape)
		p.word(b.at(8, p.open), version)
		for _, f := range pieces {
			switch column := b.at(int(f.tag), p.open); roleOf(f.tag) {
			case serial:
				p.serial(column, f.bytes)
			case clock:
				p.stamp(column, f.bytes)
			default:
				p.word(column, f.bytes)
			}
		}
	}
}

// parseFIX returns the body's fields, or none unless they give back exactly this message.
func parseFIX(pieces []piece, message []byte) (version []byte, _ []piece) {
	const trailer = len("10=000\x01")
	version, rest, _ := bytes.Cut(bytes.TrimPrefix(message, []byte("8=")), []byte{soh})
	_, body, _ := bytes.Cut(rest, []byte{soh})
	if body = body[:max(0, len(body)-trailer)]; len(body) == 0 || !bytes.Equal(message, fix.AppendBuilt(make([]byte, 0, 512), version, body)) {
		return nil, nil
	}
	for len(body) > 0 {
		var f piece
		at := 0
		for ; at < len(body) && body[at]-'0' <= 9 && f.tag < maxTag; at++ {
			f.tag = 10*f.tag + uint64(body[at]-'0')
		}
		end := bytes.IndexByte(body, soh)
		if end < 0 || at == 0 || body[0] == '0' || body[at] != '=' || f.tag >= maxTag {
			return nil, nil
		}
		f.bytes, body = body[at+1:end], body[end+1:]
		pieces = append(pieces, f)
	}
	return version, pieces
}

func (u *unpacker) messages(b *branchIn) {
	for range u.number(b) {
		shape, _ := u.word(b)
		if string(shape) == opaque {
			u.out = u.appendWord(u.out, b.at(0, u.open))
			continue
		}
		version, _ := u.word(b.at(8, u.open))
		body := u.body[:0]
		for len(shape) > 0 {
			tag, rest := cutTag(shape)
			shape = rest
			column := b.at(int(tag), u.open)
			if column.column.tag == nil {
				column.column.tag = append(strconv.AppendUint(nil, tag, 10), '=')
			}
			switch body = append(body, column.column.tag...); roleOf(tag) {
			case serial:
				body = u.appendSerial(body, column)
			case clock:
				body = u.appendStamp(body, column)
			default:
				body = u.appendWord(body, column)
			}
			body = append(body, soh)
		}
		u.body, u.out = body, bounded(fix.AppendBuilt(u.out, version, body))
	}
}
