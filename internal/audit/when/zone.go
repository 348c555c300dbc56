package when

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // an officer's laptop or a bare container may have no zone files

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
)

// zone is a place's clock. season is set if it was named by an abbreviation that holds for only part of the year.
type zone struct {
	*time.Location
	season string
}

const (
	newYork    = "America/New_York"
	chicago    = "America/Chicago"
	denver     = "America/Denver"
	losAngeles = "America/Los_Angeles"
)

var (
	nicknames = map[string]string{
		"UTC": "UTC", "GMT": "UTC", "Z": "UTC", "ZULU": "UTC",
		"ET": newYork, "EASTERN": newYork, "US EASTERN": newYork, "NY": newYork, "NYC": newYork,
		"CT": chicago, "CENTRAL": chicago, "MT": denver, "MOUNTAIN": denver, "PT": losAngeles, "PACIFIC": losAngeles,
		"UK": "Europe/London", "FRANKFURT": "Europe/Berlin", "MILAN": "Europe/Rome", "GENEVA": "Europe/Zurich",
		"JST": "Asia/Tokyo", "HKT": "Asia/Hong_Kong", "SGT": "Asia/Singapore", "KST": "Asia/Seoul",
		"MUMBAI": "Asia/Kolkata", "INDIA": "Asia/Kolkata", "BEIJING": "Asia/Shanghai",
	}
	seasons = map[string]string{
		"EST": newYork, "EDT": newYork, "CDT": chicago, "MST": denver, "MDT": denver, "PST": losAngeles, "PDT": losAngeles,
		"BST": "Europe/London", "CET": "Europe/Paris", "CEST": "Europe/Paris", "EET": "Europe/Athens", "EEST": "Europe/Athens",
		"AEST": "Australia/Sydney", "AEDT": "Australia/Sydney",
	}
	shared  = map[string]string{"CST": "Chicago or Shanghai", "IST": "Kolkata, Dublin or Jerusalem"}
	regions = []string{"", "America/", "Europe/", "Asia/", "Australia/", "Africa/", "Pacific/", "Atlantic/"}

	offsetForm = regexp.MustCompile(`^(?:UTC|GMT)? ?([+-])(\d\d?)(?::?([0-5]\d))?$`)
)

func parseZone(text string) (zone, error) {
	name := strings.TrimSuffix(strings.ToUpper(strings.Join(strings.Fields(text), " ")), " TIME")
	if m := offsetForm.FindStringSubmatch(name); m != nil {
		seconds := number(m[1]+"1") * (number(m[2])*3600 + number(m[3])*60)
		if seconds < -12*3600 || seconds > 14*3600 || seconds%(15*60) != 0 {
			return zone{}, fmt.Errorf("no time zone is %s from UTC; if that is a second time, give the start and the end separately", name)
		}
		return zone{Location: time.FixedZone(fmt.Sprintf("UTC%s%02d:%02d", m[1], number(m[2]), number(m[3])), seconds)}, nil
	}
	if places, ok := shared[name]; ok {
		return zone{}, fmt.Errorf("%s is the name of more than one time zone; write %s", name, places)
	}
	if place, ok := seasons[name]; ok {
		location, err := time.LoadLocation(place)
		return zone{location, name}, err
	}
	if name == "LOCAL" {
		return zone{Location: time.Local}, nil
	}
	city := strings.ReplaceAll(cases.Title(language.English).String(strings.ReplaceAll(name, "_", " ")), " ", "_")
	candidates := []string{nicknames[name]}
	for _, region := range regions {
		candidates = append(candidates, region+city)
	}
	for _, candidate := range append(candidates, strings.TrimSpace(text)) {
		if location, err := time.LoadLocation(candidate); err == nil && candidate != "" {
			return zone{Location: location}, nil
		}
	}
	return zone{}, fmt.Errorf(`%q is not a known time zone; write one such as "New York", Europe/London, ET, UTC or -05:00`, text)
}

// instant finds the one moment at which the zone's clocks showed wall, which is given as if in UTC.
func (z zone) instant(wall time.Time) (time.Time, error) {
	var readings []time.Time
	for _, nearby := range []time.Time{wall.AddDate(0, 0, -1), wall.AddDate(0, 0, 1)} {
		_, offset := nearby.In(z.Location).Zone()
		t := wall.Add(-time.Duration(offset) * time.Second).In(z.Location)
		if name, actual := t.Zone(); actual == offset && name == z.season {
			return t, nil
		} else if actual == offset && (readings == nil || !t.Equal(readings[0])) {
			readings = append(readings, t)
		}
	}
	shown := wall.Format("2006-01-02 15:04")
	switch {
	case len(readings) == 0:
		return time.Time{}, fmt.Errorf("clocks in %s skipped %s, going forward for daylight saving; give a time before or after, or one in UTC", z, shown)
	case len(readings) == 2:
		const layout = "2006-01-02 15:04:05.999999999 -07:00"
		return time.Time{}, fmt.Errorf("clocks in %s showed %s twice, going back from daylight saving; write %q for the first or %q for the second",
			z, shown, readings[0].Format(layout), readings[1].Format(layout))
	case z.season != "":
		return time.Time{}, fmt.Errorf("on %s, %s was on %s and not %s; write %s for the time on its clocks, or give an offset such as %s",
			wall.Format(time.DateOnly), z, readings[0].Format("MST"), z.season, z, readings[0].Format("-07:00"))
	}
	return readings[0], nil
}

// number reads digits that a pattern has matched, or zero if it matched none.
func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}
