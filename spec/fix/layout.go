package fix

import "slices"

// layout is a MessageDef made ready for the decoder: each field that is read has a slot for its value.
type layout struct {
	MessageDef
	slotOf [tagLimit]slot
	rules  [slots]rule

	required, instructions, groups, routing, capacity slotSet
}

// slot numbers the fields of a layout from 1.
type slot uint8

const (
	slots         = 64
	ignored  slot = 0
	repeated slot = slots // a member of a repeating group
)

type slotSet uint64

func (s slotSet) has(i slot) bool { return s>>(i%slots)&1 != 0 }

var (
	// headerOnly reads the messages that the venue does not take, in whose groups any tag may repeat.
	headerOnly          = newLayout(MessageDef{})
	layouts, massStatus = func() (index [256]*layout, long *layout) {
		for _, def := range Inbound {
			if def.MsgType == msgMassStatus {
				long = newLayout(def)
			} else {
				index[def.MsgType[0]] = newLayout(def)
			}
		}
		return index, long
	}()
)

func layoutOf(msgType []byte, d Dialect) *layout {
	var l *layout
	if len(msgType) == 1 {
		l = layouts[msgType[0]]
	} else if string(msgType) == msgMassStatus {
		l = massStatus
	}
	if l == nil || !l.In.Has(d) {
		return headerOnly
	}
	return l
}

func newLayout(def MessageDef) *layout {
	l := &layout{MessageDef: def}
	for i, tag := range slices.Concat(Header.Required, Header.Optional, def.Required, def.Optional) {
		l.slotOf[tag], l.rules[i+1] = slot(i+1), newRule(tag)
	}
	l.required = l.set(slices.Concat(Header.Required, def.Required))
	l.instructions, l.routing = l.set(instructionTags()), l.set(routingTags())
	l.capacity = l.set([]int{tagRule80A, tagOrderCapacity})
	for _, g := range groups {
		if l.slotOf[g.count] == ignored {
			continue
		}
		l.groups |= l.set([]int{g.count})
		for _, tag := range entryOf(g.count) {
			l.slotOf[tag] = repeated
			for _, nested := range entryOf(tag) {
				l.slotOf[nested] = repeated
			}
		}
	}
	return l
}

func (l *layout) set(tags []int) (set slotSet) {
	for _, tag := range tags {
		set |= 1 << l.slotOf[tag]
	}
	return set &^ (1 << ignored)
}
