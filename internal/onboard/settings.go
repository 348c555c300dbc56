package onboard

import (
	"time"

	"fixvenue/config"
)

// engine is a member of the QuickFIX family.
type engine struct {
	Name, File string
	precision  [4]string // the setting for seconds, milliseconds, microseconds and nanoseconds
}

var namedPrecision = [4]string{
	"TimeStampPrecision=SECONDS", "TimeStampPrecision=MILLIS", "TimeStampPrecision=MICROS", "TimeStampPrecision=NANOS",
}

var engines = []engine{
	{"QuickFIX/J", "quickfixj.cfg", namedPrecision},
	{"QuickFIX C++", "quickfix-cpp.cfg", [4]string{
		"TimestampPrecision=0", "TimestampPrecision=3", "TimestampPrecision=6", "TimestampPrecision=9",
	}},
	{"QuickFIX/Go", "quickfixgo.cfg", namedPrecision},
	{"QuickFIX/n", "quickfixn.cfg", [4]string{
		"TimeStampPrecision=Second", "TimeStampPrecision=Millisecond", "TimeStampPrecision=Microsecond", "TimeStampPrecision=Nanosecond",
	}},
}

// settings is what settings.cfg.tmpl is told.
type settings struct {
	Kit
	Engine     engine
	Precision  string
	TrustFile  string
	ServerName string
	Hours      *hours // nil if the venue never resets sequence numbers
}

// hours is a session time. An engine resets its numbers between End and Start, which is when the venue does.
type hours struct {
	*config.ResetTime
	Start, End time.Time // only the weekday and the time of day count
}

// resetMargin allows for a member's clock that is not quite the venue's.
const resetMargin = 5 * time.Second

func newSettings(k Kit, e engine) settings {
	s := settings{
		Kit: k, Engine: e, Precision: e.precision[k.Session.Timestamps/3], TrustFile: trustFile,
		ServerName: k.Trust.serverName(k.Gateways),
	}
	if reset := k.Venue.Schedule.ResetTime(); reset != nil {
		at := resetMoment(reset)
		s.Hours = &hours{reset, at.Add(resetMargin), at.Add(-resetMargin)}
	}
	return s
}

// resetMoment has the weekday and the time of day of a reset.
func resetMoment(reset *config.ResetTime) time.Time {
	const sunday = 4 // of January 1970
	return time.Date(1970, time.January, sunday+int(reset.Day), 0, 0, 0, 0, time.UTC).Add(reset.At)
}
