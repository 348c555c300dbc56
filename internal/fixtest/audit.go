package fixtest

import (
	"context"

	"fixvenue/internal/audit/store"
	"fixvenue/internal/audit/verify"
)

// ExpectWhole fails the test unless `audit verify` finds no fault in the venue's records.
func (v *Venue) ExpectWhole() {
	v.t.Helper()
	result, err := verify.Source(context.Background(), store.Source{Config: v.Config}, verify.Options{})
	if err != nil || !result.Reconciled {
		v.t.Errorf("the audit says %+v, %v", result, err)
	}
}
