package book

import (
	"math"
	"time"
)

// day counts trading days since 1970.
type day int32

const (
	dayLength   = Time(24 * time.Hour)
	maxDayShift = 48 * time.Hour // past any time zone and time of day
)

// dayClock is the time, shifted so that trading days end at its midnights. It never goes back to an earlier day.
func (m *Market) dayClock() Time {
	return max(m.time.add(m.calendar.DayShift), Time(m.today)*dayLength)
}

// tradingDay is the day that the command is in, which is after today until the Tick that begins it.
func (m *Market) tradingDay() day { return day(m.dayClock() / dayLength) }

// add stops at the end of time.
func (t Time) add(d time.Duration) Time {
	if d > 0 && t > math.MaxInt64-Time(d) {
		return math.MaxInt64
	}
	return t + Time(d)
}

// tickNum counts Ticks. They measure how long the market has been at work, which its clock does not after an outage.
type tickNum uint32

// stamp dates a retirement by the last Tick, or by the coming one if that will begin the day that the command is in.
func (m *Market) stamp() tickNum {
	if m.tradingDay() > m.today {
		return m.ticks + 1
	}
	return m.ticks
}

// tick does all that depends on time alone. Orders end before a market opens, so that none of them trades late.
func (m *Market) tick(calendar Calendar) {
	before := m.shardState()
	m.calendar = Calendar{min(max(calendar.DayShift, -maxDayShift), maxDayShift), calendar.Closed}
	m.rollDay()
	m.expireDue()
	m.endGraces()
	if m.endHalts() || m.shardState() != before {
		m.settleStates(before, &Control{})
	}
	m.endWatches()
}

// rollDay counts a Tick, and begins a day that has come.
func (m *Market) rollDay() {
	m.ticks++
	rolled := m.tradingDay() > m.today
	if rolled {
		m.today, m.dayBegan = m.tradingDay(), m.ticks
	}
	m.forgetEarlierDays()
	if rolled {
		for _, s := range m.sessions.where(func(s *session) bool { return s.openCount > 0 }) {
			m.expire(s)
		}
	}
}

// forgetEarlierDays gives some grace to the ClOrdIDs that closed just before the roll, or a resend that crossed
// midnight would trade again.
func (m *Market) forgetEarlierDays() {
	grace := tickNum(m.bounds.GraceTicks)
	if m.ticks-m.dayBegan > grace {
		return
	}
	for _, s := range m.sessions.all {
		for ref := range m.retired.All(s.retired) {
			if retired := m.names.Peek(ref).retired; retired >= m.dayBegan || m.ticks-retired <= grace {
				break
			}
			m.forgetOldest(s)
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
