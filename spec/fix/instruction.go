package fix

import (
	"strings"

	"fixvenue/book"
)

// instruction is a field that the venue does not act on. Ignoring it could trade the order in a way that the member
// did not ask for, so the order is refused unless the value asks for nothing.
type instruction struct {
	tag      int
	harmless func(m *Message, tag int) bool
}

var instructions = []instruction{
	{tagMaxShow, showsAll},
	{tagDisplayMethod, oneOf("1")}, // initial
	{tagCashOrderQty, besideOrderQty},
	{tagOrderPercent, besideOrderQty},
	{tagEffectiveTime, never},
	{tagExposureDuration, expiryIsMoot},
	{tagPegOffsetValue, isZero},
	{tagPegPriceType, never},
	{tagDiscretionInst, oneOf("0")}, // related to the displayed price, so only an offset would move it
	{tagDiscretionOffsetValue, isZero},
	{tagPriceType, oneOf("12")}, // percentage or per unit; the others turn Price into a yield or a spread
	{tagTargetStrategy, never},
	{tagTriggerType, never},
	{tagMatchIncrement, isZero},
	{tagMaxPriceLevels, isZero},
	{tagSelfMatchPreventionID, never},
}

// instructionTags are the fields that a plain order lacks, whether or not the venue acts on them.
func instructionTags() (tags []int) {
	for _, in := range instructions {
		tags = append(tags, in.tag)
	}
	return append(tags, handlingTags...)
}

func (m *Message) hasUnsupportedInstruction() bool {
	// A pegged order is better told that its OrdType is refused than that its PegOffsetValue is.
	if t := m.Command.OrdType; t < book.MarketOrder || t > book.StopLimitOrder {
		return false
	}
	for _, in := range instructions {
		if m.has(in.tag) && !in.harmless(m, in.tag) {
			return true
		}
	}
	return false
}

func never(*Message, int) bool { return false }

func isZero(m *Message, tag int) bool { return m.number(tag) == 0 }

func showsAll(m *Message, tag int) bool { return m.number(tag) >= int64(m.Command.Qty) }

func besideOrderQty(m *Message, _ int) bool { return m.has(tagOrderQty) }

func oneOf(codes string) func(*Message, int) bool {
	return func(m *Message, tag int) bool { return isOneOf(m.text(tag), codes) }
}

func isOneOf(value []byte, codes string) bool {
	return len(value) == 1 && strings.IndexByte(codes, value[0]) >= 0
}
