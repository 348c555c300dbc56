package admission

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"

	"fixvenue/session"
	"fixvenue/throttle"
)

// knob is a limit that an operator can change while sessions stay logged on.
type knob interface {
	String() string // its name
	check(Value) error
	apply(*Value) // nil for the file's value
	state() State
	close()
}

// Value is what a limit is set to. One of its fields is given, according to the kind of limit.
type Value struct {
	Rate *throttle.Limit `json:"rate,omitempty"`
	Max  int             `json:"max,omitempty"`
	Mode throttle.Mode   `json:"mode,omitempty"`
}

// State is a limit and what it has done on this gateway since it started. Its JSON is a contract with scripts.
type State struct {
	Name string `json:"name"`
	Subject
	Value
	Changed    bool    `json:"changed"` // by an operator, so the file's value does not apply
	Used       float64 `json:"used"`    // from 0 to 1
	Refused    uint64  `json:"refused"`
	Warnings   uint64  `json:"warnings"`
	Breaker    string  `json:"breaker,omitempty"` // closed, open or half_open
	Trips      uint64  `json:"trips,omitempty"`
	Recoveries uint64  `json:"recoveries,omitempty"`
}

// Change is an operator's change to one limit.
type Change struct {
	Name     string `json:"name"`
	Value    *Value `json:"value"` // nil goes back to the file's
	Operator string `json:"operator"`
	Reason   string `json:"reason,omitempty"`
}

// ErrBadChange marks a change that can never be made.
var ErrBadChange = errors.New("cannot change")

// settings is the journal's settings as last applied.
type settings struct {
	started bool
	version int
	applied map[string]json.RawMessage
}

// Change journals a change, and returns once it is durable and in force here. Other gateways read it from the journal.
func (g *Guard) Change(ctx context.Context, change Change) error {
	g.mu.Lock()
	k := g.knobs[change.Name]
	g.mu.Unlock()
	if k == nil {
		return fmt.Errorf("%w %q: there is no such limit; `fixvenue limits` lists them", ErrBadChange, change.Name)
	}
	setting := session.Setting{Key: change.Name, Operator: change.Operator, Comment: change.Reason}
	if v := change.Value; v != nil {
		if v.Rate != nil {
			*v.Rate = v.Rate.WithDefaults()
		}
		err := k.check(*v)
		if err != nil {
			return fmt.Errorf("%w %s: %w", ErrBadChange, change.Name, err)
		}
		if v.Mode != throttle.Auto {
			if setting.Value, err = json.Marshal(v); err != nil {
				return err
			}
		}
	}
	if err := g.keeper.Set(ctx, setting); err != nil {
		return fmt.Errorf("journalling the change to %s: %w", change.Name, err)
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.applySettings()
	return nil
}

// Resets returns the settings that take back every change to a session's limits, whether or not it is enrolled.
func (g *Guard) Resets(compID, operator, reason string) (resets []session.Setting) {
	latest, _ := g.keeper.Settings()
	for _, name := range slices.Sorted(maps.Keys(latest)) {
		if name == (Subject{"session", compID, path.Base(name)}).String() {
			resets = append(resets, session.Setting{Key: name, Operator: operator, Comment: reason})
		}
	}
	return resets
}

// applySettings is called under mu.
func (g *Guard) applySettings() {
	s := &g.settings
	latest, version := g.keeper.Settings()
	for name, k := range g.knobs {
		text := latest[name]
		if bytes.Equal(text, s.applied[name]) {
			continue
		}
		s.applied[name] = text
		var v *Value
		if text != nil {
			if err := json.Unmarshal(text, &v); err != nil || v == nil || k.check(*v) != nil {
				g.logger.Error("the journal has a setting that this release cannot apply", "limit", name, "value", string(text))
				continue
			}
		}
		k.apply(v)
		if !s.started {
			g.logger.Warn("an operator's setting stands in place of the file's; `fixvenue limits reset` takes it back", "limit", name, "value", string(text))
		} else {
			g.logger.Info("a limit has changed", "limit", name, "value", string(text))
		}
	}
	s.version = version
}

// States returns every limit, by name.
func (g *Guard) States() []State { return g.AppendStates(nil) }

// AppendStates is States for a caller that asks often, and keeps the slice.
func (g *Guard) AppendStates(states []State) []State {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.sorted == nil {
		for _, name := range slices.Sorted(maps.Keys(g.knobs)) {
			g.sorted = append(g.sorted, g.knobs[name])
		}
	}
	states = slices.Grow(states, len(g.sorted))
	for _, k := range g.sorted {
		states = append(states, g.stateOf(k))
	}
	return states
}

// StatesOf returns a session's own limits, with its breaker last.
func (g *Guard) StatesOf(compID string) (states []State) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if m := g.members[compID]; m != nil {
		for _, k := range m.knobs() {
			states = append(states, g.stateOf(k))
		}
	}
	return states
}

func (g *Guard) stateOf(k knob) State {
	state := k.state()
	state.Changed = g.settings.applied[state.Name] != nil
	return state
}
