package book

// day counts UTC days since 1970.
type day int32

func dayOf(t Time) day {
	const nanosPerDay = 24 * 60 * 60 * 1_000_000_000
	return day(t / nanosPerDay)
}

// tick rolls the day. Commands of the new day can precede its first Tick, so orders and names carry their own day.
// An order that expires closes in the new day, and is remembered through it.
func (m *Market) tick() {
	today := dayOf(m.time)
	if today <= m.today {
		return
	}
	m.today = today
	for _, s := range m.sessions.sorted() {
		for s.retired.Len() > 0 && m.names.At(m.retired.Front(&s.retired)[0]).retired < today {
			m.forgetOldest(s)
		}
		for _, o := range m.from(s.open.head, inSession) {
			if o.timeInForce == Day && o.entered < today {
				m.withdraw(o, StatusExpired)
				m.report(Expired, o)
			}
		}
	}
}
