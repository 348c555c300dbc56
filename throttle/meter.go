package throttle

// meter measures the pace of requests, which a bucket's level does not show: below its rate, it stays empty.
// It reads the busier of this period and the last, so that a steady pace gives a steady figure.
type meter struct {
	period, ends      Time
	allowed           float64 // in one period
	current, previous int64
}

func newMeter(limit Limit) meter {
	seconds := limit.PaceSeconds()
	return meter{period: Time(seconds) * second, allowed: float64(seconds) * float64(limit.Sustained())}
}

func (m *meter) count(now Time) {
	m.roll(now)
	m.current++
}

func (m *meter) read(now Time) float64 {
	m.roll(now)
	return min(1, float64(max(m.current, m.previous))/m.allowed)
}

func (m *meter) roll(now Time) {
	switch {
	case now < m.ends:
	case now < m.ends+m.period:
		m.previous, m.current, m.ends = m.current, 0, m.ends+m.period
	default:
		m.previous, m.current, m.ends = 0, 0, now+m.period
	}
}
