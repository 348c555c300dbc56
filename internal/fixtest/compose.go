package fixtest

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"fixvenue/spec/fix"
)

// Timestamp is a time as FIX writes it, to the millisecond.
func Timestamp(at time.Time) string { return at.UTC().Format("20060102-15:04:05.000") }

// Compose makes a message from fields such as `35=D 11=a 54=1 38=10 44=99`, and uses up the next sequence number
// unless they give their own. What they leave out is filled in: the header, a Logon's terms, and for a request the
// Symbol, a limit OrdType and TransactTime. `!tag` omits a field, and 9 or 10 garbles the message.
func (m *Member) Compose(fields string) []byte {
	given := parse(fields)
	var usual []term
	offer := func(tag int, value string) { usual = append(usual, term{tag, equals, value}) }
	now := Timestamp(time.Now())
	offer(35, "")
	if _, own := lookUp(given, 34); !own && valueOf(given, 141) == "Y" {
		m.NextOut = 1
	}
	offer(34, strconv.FormatUint(m.NextOut, 10))
	if _, own := lookUp(given, 34); !own {
		m.NextOut++
	}
	offer(49, m.CompID)
	offer(56, m.venue.Config.CompID)
	offer(52, now)
	if valueOf(given, 43) == "Y" {
		offer(122, now)
	}
	switch valueOf(given, 35) {
	case "A":
		offer(98, "0")
		offer(108, "600")
		if m.Dialect == fix.FIX50SP2 {
			offer(1137, "9")
		}
	case "D", "G":
		offer(40, "2")
		fallthrough
	case "F":
		offer(60, now)
		fallthrough
	case "H":
		offer(55, m.Symbol)
	case "q":
		offer(60, now)
	}
	return m.wrap(merge(usual, given))
}

// merge puts each given term in the place of the usual one with its tag, or else at the end.
func merge(usual, given []term) []term {
	var rest []term
	for i, t := range given {
		_, repeated := lookUp(given[:i], t.tag)
		if at := slices.IndexFunc(usual, func(u term) bool { return u.tag == t.tag }); at >= 0 && !repeated {
			usual[at] = t
		} else {
			rest = append(rest, t)
		}
	}
	return append(usual, rest...)
}

func (m *Member) wrap(terms []term) []byte {
	var body []byte
	for _, t := range terms {
		if t.op != absent && (t.tag < 8 || t.tag > 10) {
			body = fmt.Appendf(body, "%d=%s\x01", t.tag, t.value)
		}
	}
	field := func(tag int, usual string) string {
		switch t, given := lookUp(terms, tag); {
		case t.op == absent:
			return ""
		case given:
			usual = t.value
		}
		return fmt.Sprintf("%d=%s\x01", tag, usual)
	}
	message := append([]byte(field(8, m.Dialect.BeginString())+field(9, strconv.Itoa(len(body)))), body...)
	return append(message, field(10, CheckSum(message))...)
}

// CheckSum is the value of tag 10 for the bytes before it.
func CheckSum(message []byte) string {
	var sum byte
	for _, c := range message {
		sum += c
	}
	return fmt.Sprintf("%03d", sum)
}
