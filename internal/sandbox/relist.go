package sandbox

import (
	"bytes"
	"crypto/tls"
	"os"

	"fixvenue/internal/services"
)

// Relist gives the file other instruments and sessions: keys is the YAML of both. Instruments and Traders do not follow.
func (v *Venue) Relist(keys string) error {
	text, err := os.ReadFile(v.ConfigFile)
	if err != nil {
		return err
	}
	if keys += v.YAML; v.Services != nil {
		keys += v.Services.YAML(services.Direct)
	}
	kept, _, _ := bytes.Cut(text, []byte("\ninstruments:\n"))
	return os.WriteFile(v.ConfigFile, append(kept, "\n"+keys...), 0o600)
}

// MemberTLS is what a member of a Secure venue connects with, and otherwise nil.
func (v *Venue) MemberTLS() *tls.Config { return v.tls }
