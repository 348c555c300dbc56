package reference

import (
	"slices"
	"time"

	"fixvenue/book"
)

func (m *Market) tick() {
	m.calendar = m.control.Calendar
	m.rollDay()
	m.expire(false)
	m.expire(true)
	for _, s := range byName(m.sessions) {
		if s.away && time.Duration(m.cmd.Time-s.leftAt) >= s.Grace {
			s.away = false
			m.cancelAll(s, book.Disconnected)
		}
	}
	for _, in := range m.instruments {
		if in.timedHalt && time.Duration(m.cmd.Time-in.haltedAt) >= in.haltFor {
			in.state, in.timedHalt = book.Open, false
		}
	}
	m.announce(book.Control{})
	m.publishLevels()
	for _, in := range byName(m.instruments) {
		if in.published != nil && m.ticks-in.watchedAt == book.WatchTicks {
			in.published = nil
			m.emit(book.Unwatched, book.Event{Symbol: in.symbol})
		}
	}
}

func (m *Market) rollDay() {
	today := m.date()
	m.ticks++
	rolled := today.After(m.today)
	if rolled {
		m.today, m.dayBegan = today, m.ticks
	}
	for _, s := range byName(m.sessions) {
		for len(s.retired) > 0 && s.used[s.retired[0]].retired < min(m.dayBegan, m.ticks-m.bounds.GraceTicks) {
			s.forgetOldest()
		}
		for _, o := range slices.Clone(s.open) {
			if rolled && o.TimeInForce != book.GTC && o.TimeInForce != book.GTD && o.entered.Before(today) {
				m.close(o, book.StatusExpired)
				m.emit(book.Expired, o.Event)
			}
		}
	}
}

// shifted is the command's time by the calendar, or the start of today if that is later.
func (m *Market) shifted() time.Time {
	const most = 48 * time.Hour
	t := time.Unix(0, int64(m.cmd.Time)).Add(max(-most, min(m.calendar.DayShift, most)))
	if t.Before(m.today) {
		return m.today
	}
	return t
}

func (m *Market) date() time.Time { return m.shifted().Truncate(24 * time.Hour) }

// overdue reports whether an order is GTD, and its time has come.
func (m *Market) overdue(o *order) bool {
	now := m.cmd.Time
	if o.ExpireByDate {
		now = book.Time(m.shifted().UnixNano())
	}
	return o.TimeInForce == book.GTD && o.ExpireTime <= now
}
