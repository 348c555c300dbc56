// Package roster works out the venue's sessions from the file and from operators' settings in the journal. It does no I/O.
//
// A session's settings are member/COMPID/KEY. KEY is a key of the file, whose value stands in place of the file's, or
// one of the marks below. Changes to different keys, made at once through different gateways, therefore both hold.
package roster

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"fixvenue/config"
)

// Roster is every session, as of some version of the settings. It never changes.
type Roster struct {
	venue    *config.Venue
	file     map[string]*config.Session
	settings map[string]config.Keys // by CompID; some may be left from a session that is no more
	members  map[string]*Member
}

// Member is a session and its standing.
type Member struct {
	config.Session
	Added    bool     // by an operator, and not in the file
	Changed  []string // the keys that operators have set
	Disabled bool
	Logout   string // differs after each order to log out
	// Problem says why it may not log on, if its terms fail the checks. A change to the file can bring that about.
	Problem string
}

const (
	prefix = "member/"

	addedMark    = "added" // holds the keys that it was added with
	disabledMark = "disabled"
	logoutMark   = "logout"

	hashKey = "password_hash"
	envKey  = "password_env"
)

func isMark(key string) bool { return key == addedMark || key == disabledMark || key == logoutMark }

// New returns the sessions in a file.
func New(venue *config.Venue) *Roster {
	r := &Roster{venue: venue, file: map[string]*config.Session{}, members: map[string]*Member{}}
	for i, s := range venue.Sessions {
		r.file[s.CompID], r.members[s.CompID] = &venue.Sessions[i], &Member{Session: s}
	}
	return r
}

// With returns the roster under other settings. A member whose own are the same is the same pointer.
func (r *Roster) With(settings map[string]json.RawMessage) *Roster {
	next := &Roster{venue: r.venue, file: r.file, settings: map[string]config.Keys{}, members: maps.Clone(r.members)}
	for name, value := range settings {
		if name, ours := strings.CutPrefix(name, prefix); ours && strings.Contains(name, "/") {
			last := strings.LastIndexByte(name, '/')
			compID, key := name[:last], name[last+1:]
			if next.settings[compID] == nil {
				next.settings[compID] = config.Keys{}
			}
			next.settings[compID][key] = value
		}
	}
	for _, compID := range slices.AppendSeq(slices.Collect(maps.Keys(r.settings)), maps.Keys(next.settings)) {
		own := next.settings[compID]
		if maps.EqualFunc(own, r.settings[compID], func(a, b json.RawMessage) bool { return bytes.Equal(a, b) }) {
			continue
		}
		if next.members[compID] = r.resolve(compID, own); next.members[compID] == nil {
			delete(next.members, compID)
		}
	}
	return next
}

// Member returns a session, or nil.
func (r *Roster) Member(compID string) *Member { return r.members[compID] }

// Members returns every session, by CompID.
func (r *Roster) Members() []*Member {
	return slices.SortedFunc(maps.Values(r.members), func(a, b *Member) int { return strings.Compare(a.CompID, b.CompID) })
}

// Sessions returns the terms of every session, by CompID.
func (r *Roster) Sessions() (sessions []config.Session) {
	for _, m := range r.Members() {
		sessions = append(sessions, m.Session)
	}
	return sessions
}

// Trades reports whether there is such a session, and it is for trading.
func (r *Roster) Trades(compID string) bool {
	m := r.members[compID]
	return m != nil && m.Role == config.Trading
}

// resolve returns the session that some settings make of the file's, or nil if there is none.
func (r *Roster) resolve(compID string, settings config.Keys) *Member {
	inFile := r.file[compID]
	var keys config.Keys
	if inFile != nil {
		keys = keysOf(inFile)
	} else if json.Unmarshal(settings[addedMark], &keys) != nil {
		return nil
	}
	m := &Member{Added: inFile == nil, Disabled: settings[disabledMark] != nil, Logout: string(settings[logoutMark])}
	changes := config.Keys{}
	for key, value := range settings {
		if !isMark(key) {
			changes[key] = value
		}
	}
	if m.Changed = slices.Sorted(maps.Keys(changes)); inFile != nil && m.Changed == nil {
		m.Session = *inFile
		return m
	}
	if changes[hashKey] != nil {
		delete(keys, envKey)
	}
	var err error
	if m.Session, err = r.venue.ReadSession(keys.With(changes)); err != nil {
		m.Problem = err.Error()
	}
	if m.CompID = compID; inFile != nil {
		m.Throttle = inFile.Throttle
		if changes[hashKey] == nil {
			m.Password = inFile.Password
		}
	}
	return m
}

func keysOf(s *config.Session) config.Keys {
	return config.KeysOf(s.Entry()).With(config.Keys{hashKey: config.JSON(s.Password.Hash), envKey: config.JSON(s.Password.Env)})
}
