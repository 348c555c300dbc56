package roster

import (
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"slices"

	"fixvenue/config"
	"fixvenue/session"
)

// Edit is a change to one session's settings. Its parts must be journalled together.
type Edit struct {
	CompID string
	Afresh bool        // it begins or ends the session, so nothing that was set for that CompID may stay
	set    config.Keys // a nil value takes a setting back
}

// ErrExists means that a CompID is taken.
var ErrExists = errors.New("there is already such a session")

// MaxSessions bounds what operators can make each gateway hold.
const MaxSessions = 10_000

// Settings returns the edit as the journal takes it.
func (e Edit) Settings(operator, reason string) (settings []session.Setting) {
	for _, key := range slices.Sorted(maps.Keys(e.set)) {
		settings = append(settings, session.Setting{Key: prefix + e.CompID + "/" + key, Value: e.set[key], Operator: operator, Comment: reason})
	}
	return settings
}

// Changes reports whether the edit sets or takes back one of the file's keys.
func (e Edit) Changes(key string) bool {
	_, found := e.set[key]
	return found
}

// Add checks a new session.
func (r *Roster) Add(keys config.Keys) (Edit, error) {
	keys = config.Keys{}.With(keys)
	if err := checkLive(keys); err != nil {
		return Edit{}, err
	}
	s, err := r.venue.ReadSession(keys)
	switch {
	case err != nil:
		return Edit{}, err
	case r.members[s.CompID] != nil:
		return Edit{}, fmt.Errorf("%w as %s; change that one, or choose another CompID", ErrExists, s.CompID)
	case len(r.members) >= MaxSessions:
		return Edit{}, fmt.Errorf("the venue has %d sessions, which is the most; remove one first", len(r.members))
	}
	edit := r.Remove(s.CompID) // whatever was left by an earlier session of that name
	edit.set[addedMark] = config.JSON(keys)
	return edit, nil
}

// Remove takes back every setting of a session, which ends one that an operator added.
func (r *Roster) Remove(compID string) Edit {
	edit := Edit{CompID: compID, Afresh: true, set: config.Keys{}}
	for key := range r.settings[compID] {
		edit.set[key] = nil
	}
	return edit
}

// Change checks changes to a member's keys. null takes an earlier change back, and "" removes a key.
func (r *Roster) Change(m *Member, changes config.Keys) (Edit, error) {
	if err := checkLive(changes); err != nil {
		return Edit{}, err
	}
	edit, settings := Edit{CompID: m.CompID, set: config.Keys{}}, config.Keys{}
	maps.Copy(settings, r.settings[m.CompID])
	for key, value := range changes {
		switch {
		case key == "comp_id":
			return edit, errors.New("comp_id: cannot change; add a session under the new one")
		case key == "throttle":
			return edit, fmt.Errorf("throttle: is changed as a limit; see `fixvenue sessions limits %s`", m.CompID)
		case !slices.Contains(config.SessionKeys, key):
			_, err := r.venue.ReadSession(keysOf(&m.Session).With(config.Keys{key: config.JSON(true)}))
			return edit, err
		case string(value) == "null":
			edit.set[key] = nil
			delete(settings, key)
		default:
			edit.set[key], settings[key] = value, value
		}
	}
	if len(changes) == 0 {
		return edit, errors.New("there is nothing to change; give at least one of the session's keys")
	}
	if problem := r.resolve(m.CompID, settings).Problem; problem != "" {
		return edit, errors.New(problem)
	}
	return edit, nil
}

func checkLive(keys config.Keys) error {
	if keys[envKey] != nil {
		return errors.New("password_env: is only for the file, as gateways' variables may differ; give the password or its hash")
	}
	return nil
}

// SetDisabled refuses a member's logons, or takes them again.
func (m *Member) SetDisabled(disabled bool) Edit {
	edit := Edit{CompID: m.CompID, set: config.Keys{disabledMark: nil}}
	if disabled {
		edit.set[disabledMark] = config.JSON(true)
	}
	return edit
}

// LogOut ends a member's connection, whichever gateway has it.
func (m *Member) LogOut() Edit {
	return Edit{CompID: m.CompID, set: config.Keys{logoutMark: config.JSON(rand.Text())}}
}
