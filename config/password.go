package config

import (
	"bytes"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"

	"golang.org/x/crypto/bcrypt"
)

// Password is a session's password, given either as a hash or through the environment.
type Password struct {
	Hash  string // bcrypt
	Env   string // the variable's name
	Clear string // the variable's value
}

// bcryptLimit is how much of a password bcrypt reads. It would take any ending after that.
const bcryptLimit = 72

// Required reports whether the session has a password.
func (p Password) Required() bool { return p.Hash != "" || p.Env != "" || p.Clear != "" }

// Matches reports whether offered is the password. With a hash it costs tens of milliseconds of CPU.
func (p Password) Matches(offered []byte) bool {
	if p.Hash != "" {
		return len(offered) <= bcryptLimit && bcrypt.CompareHashAndPassword([]byte(p.Hash), offered) == nil
	}
	want, got := sha256.Sum256([]byte(p.Clear)), sha256.Sum256(offered)
	return p.Clear != "" && subtle.ConstantTimeCompare(want[:], got[:]) == 1
}

// HashPassword returns the value of password_hash for a password that a Logon can carry.
func HashPassword(password []byte) (string, error) {
	switch {
	case len(password) == 0:
		return "", errors.New("the password is empty")
	case len(password) > bcryptLimit:
		return "", fmt.Errorf("the password is longer than %d bytes, which is all that bcrypt reads; choose a shorter one", bcryptLimit)
	case bytes.IndexByte(password, 1) >= 0:
		return "", errors.New("the password contains SOH (0x01), which ends a FIX field; choose one without")
	case bytes.ContainsAny(password, "\x00\r\n"):
		return "", errors.New("the password contains a line break or NUL; give it alone on one line, in UTF-8")
	}
	hash, err := bcrypt.GenerateFromPassword(password, bcrypt.DefaultCost)
	return string(hash), err
}
