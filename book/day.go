package book

// day counts UTC days since 1970.
type day int32

func dayOf(t Time) day {
	const nanosPerDay = 24 * 60 * 60 * 1_000_000_000
	return day(t / nanosPerDay)
}

// tickNum counts Ticks. They measure how long the market has been at work, which its clock does not after an outage.
type tickNum uint32

// stamp dates a retirement by the last Tick, or by the coming one if that will begin the day that the command is in.
func (m *Market) stamp() tickNum {
	if dayOf(m.time) > m.today {
		return m.ticks + 1
	}
	return m.ticks
}

// tick rolls the day, and forgets the ClOrdIDs of earlier days. Those that closed just before the roll get some
// grace, or a resend that crossed midnight would trade again.
func (m *Market) tick() {
	m.ticks++
	rolled := dayOf(m.time) > m.today
	if rolled {
		m.today, m.dayBegan = dayOf(m.time), m.ticks
	}
	grace := tickNum(m.bounds.GraceTicks)
	if m.ticks-m.dayBegan > grace {
		return
	}
	for _, s := range m.sessions.sorted() {
		for s.retired.Len() > 0 {
			if retired := m.names.At(m.retired.Front(&s.retired)[0]).retired; retired >= m.dayBegan || m.ticks-retired <= grace {
				break
			}
			m.forgetOldest(s)
		}
		if rolled {
			m.expire(s)
		}
	}
}

// expire spares the orders of the new day that preceded its first Tick. The others close in the new day, and are
// remembered through it. An IOC or FOK stop waits as long as a Day one.
func (m *Market) expire(s *session) {
	for _, o := range m.from(s.open.head, inSession) {
		if o.timeInForce != GTC && o.timeInForce != GTD && o.entered < m.today {
			m.lapse(o)
		}
	}
}
