package sim

import (
	"fixvenue/config"
	"fixvenue/internal/audit/store"
	"fixvenue/internal/audit/verify"
)

// audit expects no false alarm, whatever has gone wrong so far and however much is in flight.
func (w *world) audit() {
	s := store.Over(w.log, store.Source{Config: &config.Venue{Shards: shards}})
	if result, err := verify.Run(w.Context(), s, verify.Options{}); err != nil || !result.Reconciled {
		w.Errorf("breach: the audit says %+v, %v", result, err)
	}
}
