package fix

// member is a field of a repeating group, and where its value is in Raw.
type member struct{ tag, start, end int32 }

// groups are the repeating groups whose count is checked, each with the field that begins an entry.
var groups = []struct{ count, first int }{
	{tagNoPartyIDs, tagPartyID},
	{tagNoAllocs, tagAllocAccount},
	{tagNoTradingSessions, tagTradingSessionID},
	{tagNoSecurityAltID, tagSecurityAltID},
	{tagNoStipulations, tagStipulationType},
	{tagNoUnderlyings, tagUnderlyingSymbol},
	{tagNoMDEntryTypes, tagMDEntryType},
	{tagNoRelatedSym, tagSymbol},
}

// entryOf lists, in order, the fields that the venue reads in an entry of an inbound group, or nil if the tag counts none.
func entryOf(count int) []int {
	switch count {
	case tagNoPartyIDs:
		return []int{tagPartyID, tagPartyIDSource, tagPartyRole, tagNoPartySubIDs}
	case tagNoPartySubIDs:
		return []int{tagPartySubID, tagPartySubIDType}
	}
	for _, g := range groups {
		if g.count == count {
			return []int{g.first}
		}
	}
	return nil
}

func (m *Message) checkGroupCounts() {
	for _, g := range groups {
		if m.has(g.count) {
			m.checkCount(g.count, m.number(g.count), m.members, g.first)
		}
	}
}

func (m *Message) checkCount(tag int, declared int64, fields []member, first int) {
	for _, f := range fields {
		if int(f.tag) == first {
			declared--
		}
	}
	if declared != 0 {
		m.fault(IncorrectNumInGroup, tag, "is not the number of entries in its group")
	}
}

var (
	partyIDSourceRule  = newRule(tagPartyIDSource)
	partyRoleRule      = newRule(tagPartyRole)
	noPartySubIDsRule  = newRule(tagNoPartySubIDs)
	partySubIDTypeRule = newRule(tagPartySubIDType)
)

// appendParties writes the Parties group in the dictionary's order, which a member's validator insists on whatever
// order its own engine used.
func (m *Message) appendParties(dst []byte) []byte {
	stray, parties := cutBefore(m.members, tagPartyID)
	m.forbid(stray, tagPartyIDSource, tagPartyRole, tagNoPartySubIDs, tagPartySubID, tagPartySubIDType)
	if len(parties) == 0 {
		return dst
	}
	if !m.has(tagNoPartyIDs) {
		m.fault(RequiredTagMissing, tagNoPartyIDs, "is required with PartyID (448)")
	}
	dst = appendUint(dst, "453=", uint64(m.number(tagNoPartyIDs)))
	for len(parties) > 0 {
		var party []member
		dst = appendText(dst, "448=", m.valueOf(parties[0]))
		party, parties = cutBefore(parties[1:], tagPartyID)
		source, _ := m.single(party, &partyIDSourceRule)
		role, _ := m.single(party, &partyRoleRule)
		dst = m.appendPartySubIDs(appendText(appendText(dst, "447=", source), "452=", role), party)
	}
	return dst
}

func (m *Message) appendPartySubIDs(dst []byte, party []member) []byte {
	_, count := m.single(party, &noPartySubIDsRule)
	m.checkCount(tagNoPartySubIDs, count, party, tagPartySubID)
	stray, subs := cutBefore(party, tagPartySubID)
	m.forbid(stray, tagPartySubIDType)
	if count > 0 {
		dst = appendUint(dst, "802=", uint64(count))
	}
	for len(subs) > 0 {
		var sub []member
		dst = appendText(dst, "523=", m.valueOf(subs[0]))
		sub, subs = cutBefore(subs[1:], tagPartySubID)
		kind, _ := m.single(sub, &partySubIDTypeRule)
		dst = appendText(dst, "803=", kind)
	}
	return dst
}

// single finds and checks a field that an entry may have once.
func (m *Message) single(entry []member, r *rule) (value []byte, number int64) {
	for _, f := range entry {
		if int(f.tag) != r.tag {
			continue
		}
		if value != nil {
			m.faultRepeated(r.tag)
		}
		value = m.valueOf(f)
		number, _ = m.check(r, value)
	}
	return value, number
}

// forbid faults the fields that have come before the entry to which they could belong.
func (m *Message) forbid(stray []member, tags ...int) {
	for _, tag := range tags {
		if _, found := cutBefore(stray, tag); len(found) > 0 {
			m.fault(GroupFieldsOutOfOrder, tag, "comes before the field that begins its entry")
		}
	}
}

func cutBefore(fields []member, tag int) (before, from []member) {
	for i, f := range fields {
		if int(f.tag) == tag {
			return fields[:i], fields[i:]
		}
	}
	return fields, nil
}

func (m *Message) valueOf(f member) []byte { return m.Raw[f.start:f.end] }
