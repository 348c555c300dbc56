package config

import (
	"crypto/sha256"
	"crypto/subtle"

	"golang.org/x/crypto/bcrypt"
)

// Password is a session's password, given either as a hash or through the environment.
type Password struct {
	Hash  string // bcrypt
	Env   string // the variable's name
	Clear string // the variable's value
}

// Required reports whether the session has a password.
func (p Password) Required() bool { return p.Hash != "" || p.Env != "" }

// Matches reports whether offered is the password. With a hash it costs tens of milliseconds of CPU.
func (p Password) Matches(offered []byte) bool {
	if p.Hash != "" {
		return bcrypt.CompareHashAndPassword([]byte(p.Hash), offered) == nil
	}
	want, got := sha256.Sum256([]byte(p.Clear)), sha256.Sum256(offered)
	return p.Clear != "" && subtle.ConstantTimeCompare(want[:], got[:]) == 1
}
