package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"fixvenue/config"
	"fixvenue/internal/operate"
	"fixvenue/throttle"
)

// askingVenue gives a command the flags that say how to reach the running venue.
func askingVenue(cmd *cobra.Command) *cobra.Command {
	viewing(cmd).Flag("json").Hidden = true
	return cmd
}

// asRunning returns the file with the running venue's sessions and instruments, which operators may have changed.
func asRunning(cmd *cobra.Command, file *config.Venue) (*config.Venue, error) {
	sessions, err := fetch[[]operate.Session](cmd, "/sessions")
	if err != nil {
		return nil, err
	}
	instruments, err := fetch[[]operate.Instrument](cmd, "/instruments")
	if err != nil {
		return nil, err
	}
	venue := *file
	venue.Source, venue.Sessions, venue.Instruments = "the running venue", nil, nil
	for _, s := range sessions {
		session, err := runningSession(file, s)
		if err != nil {
			return nil, fmt.Errorf("the running venue's session %q does not fit this configuration: %w", s.CompID, err)
		}
		venue.Sessions = append(venue.Sessions, session)
	}
	for _, in := range instruments {
		instrument, err := file.ReadInstrument(config.KeysOf(in.InstrumentEntry))
		if err != nil {
			return nil, fmt.Errorf("the running venue's instrument %q does not fit this configuration: %w", in.Symbol, err)
		}
		venue.Instruments = append(venue.Instruments, instrument)
	}
	return &venue, nil
}

// hiddenPassword stands for one that a session has, which the venue never tells.
var hiddenPassword = config.Password{Hash: "hidden"}

func runningSession(file *config.Venue, s operate.Session) (config.Session, error) {
	keys := config.KeysOf(s.SessionEntry)
	if s.Password {
		keys["password_env"] = config.JSON("HIDDEN")
	}
	session, err := file.ReadSession(keys)
	if s.Password {
		session.Password = hiddenPassword
	}
	budgets := &session.Throttle
	rates := map[string]*throttle.Limit{"orders": &budgets.Orders, "cancels": &budgets.Cancels, "queries": &budgets.Queries}
	for _, limit := range s.Limits {
		if rate := rates[limit.Limit]; rate != nil && limit.Rate != nil {
			*rate = *limit.Rate
		} else if limit.Limit == "in_flight" {
			budgets.InFlight = limit.Max
		}
	}
	return session, err
}
