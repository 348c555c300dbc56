package fix

import "strconv"

// masked replaces every secret, whatever its length.
const masked = "***"

// isSecret reports whether a field may hold a password. FIX 4.2 has no field for one, so members use RawData.
func isSecret(tag int, logon bool) bool {
	return tag == tagRawData && logon ||
		tag >= tagPassword && (tag == tagPassword || tag == tagNewPassword ||
			tag == tagEncryptedPassword || tag == tagEncryptedNewPassword)
}

// mayBeLogon also holds for a message with no type.
func mayBeLogon(msgType []byte) bool { return len(msgType) == 0 || string(msgType) == string(msgLogon) }

// countsSecret reports whether a field is the length of a secret.
func countsSecret(tag int, logon bool) bool {
	return isLengthTag(tag) && isSecret(int(dataTagOf[tag]), logon)
}

// AppendMasked appends Raw with its secrets masked.
func (m *Message) AppendMasked(dst []byte) []byte {
	if !m.secret {
		return append(dst, m.Raw...)
	}
	return Mask(dst, m.Raw)
}

// Mask appends any bytes with their secrets masked, and with no length or checksum that would tell of them.
// A valid message stays valid, and bytes with no secret stay as they are.
func Mask(dst, raw []byte) []byte {
	for len(raw) > 0 {
		n, err := Frame(raw)
		if n == 0 || err != nil {
			return maskGarbled(dst, raw)
		}
		dst, raw = maskMessage(dst, raw[:n]), raw[n:]
	}
	return dst
}

func maskMessage(dst, message []byte) []byte {
	e, _ := readEnvelope(message)
	logon, found := mayBeLogon(e.msgType(message)), false
	dst, at := begin(dst, message[2:e.version])
	for s := (scanner{buf: message[:e.bodyEnd()], limit: e.bodyEnd(), pos: e.body}); s.next(); {
		if s.faulty() {
			body := message[e.body:e.bodyEnd()]
			dst, found = maskGarbled(dst[:at.body], body), hasGarbledSecret(body)
			break
		}
		dst = append(dst, message[s.start:s.value]...)
		switch {
		case isSecret(s.tag, logon):
			dst, found = append(dst, masked...), true
		case countsSecret(s.tag, logon):
			dst = strconv.AppendInt(dst, int64(len(masked)), 10)
		default:
			dst = append(dst, s.bytes()...)
		}
		dst = append(dst, soh)
	}
	if !found {
		return append(dst[:at.start], message...)
	}
	return at.finish(dst)
}

// maskGarbled trusts no structure, not even that the delimiter is the right byte, and would rather hide too much.
func maskGarbled(dst, raw []byte) []byte {
	if !hasGarbledSecret(raw) {
		return append(dst, raw...)
	}
	copied, declared := 0, 0
	for tag, value := nextTag(raw, 0); tag != 0; tag, value = nextTag(raw, value) {
		end := digitsEnd(raw, value)
		switch {
		case isSecret(tag, true):
			end, declared = secretEnd(raw, min(value+declared, len(raw)-1)), 0
		case countsSecret(tag, true):
			n, _ := parseInt(raw[value:end])
			declared = int(min(n, MaxMessage))
		case tag != tagBodyLength && tag != tagCheckSum:
			continue
		}
		dst = append(append(dst, raw[copied:value]...), masked...)
		copied, value = end, end
	}
	return append(dst, raw[copied:]...)
}

func hasGarbledSecret(raw []byte) bool {
	for tag, value := nextTag(raw, 0); tag != 0; tag, value = nextTag(raw, value) {
		if isSecret(tag, true) {
			return true
		}
	}
	return false
}

// nextTag finds the next number that is followed by "=", and where its value starts. The tag is zero if there is none.
func nextTag(raw []byte, i int) (tag, value int) {
	for ; i < len(raw); i++ {
		switch c := raw[i]; {
		case c-'0' <= 9:
			tag = min(tag*10+int(c-'0'), tagLimit)
		case c == '=' && tag != 0:
			return tag, i + 1
		default:
			tag = 0
		}
	}
	return 0, i
}

// secretEnd is the first delimiter from i on that has a field, or nothing, after it.
func secretEnd(raw []byte, i int) int {
	for i = indexDelimiter(raw, i); i+1 < len(raw); i = indexDelimiter(raw, i+1) {
		if end := digitsEnd(raw, i+1); end > i+1 && end < len(raw) && raw[end] == '=' {
			break
		}
	}
	return i
}
