package config

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/crypto/bcrypt"
)

var (
	variableName = regexp.MustCompile(`^[A-Za-z_]\w{0,255}$`)
	bcryptHash   = regexp.MustCompile(`\$2[abxy]\$\d\d\$[./A-Za-z0-9]{53}`)
)

// IsHash reports whether text is a password's hash.
func IsHash(text string) bool {
	_, err := bcrypt.Cost([]byte(text))
	return err == nil && bcryptHash.FindString(text) == text
}

// HideHashes returns text with *** in place of each password hash.
func HideHashes(text []byte) []byte { return bcryptHash.ReplaceAllLiteral(text, []byte("***")) }

// passwordFromEnv does not repeat a value that is no variable's name, since it may be the password itself.
func (v value) passwordFromEnv() Password {
	name := v.text()
	switch {
	case name == "":
		return Password{}
	case !variableName.MatchString(name):
		v.fail("is not the name of an environment variable; write the bare name without $, such as BROKER1_SECRET")
		return Password{}
	case !v.resolved():
		return Password{Env: name}
	}
	password, err := PasswordFrom(name)
	if err != nil {
		v.fail("%v", err)
	}
	return Password{Env: name, Clear: password}
}

// PasswordFrom returns the password in an environment variable.
func PasswordFrom(variable string) (string, error) {
	password := os.Getenv(variable)
	if password == "" {
		return "", fmt.Errorf("the environment variable %s is unset or empty; export it with the password in it", variable)
	}
	if strings.ContainsAny(password, "\x01\r\n") {
		return "", fmt.Errorf("the environment variable %s has a line break or SOH in it; export the password alone", variable)
	}
	return password, nil
}

// passwordHash does not repeat a value that is no hash, for the same reason.
func (v value) passwordHash() string {
	hash := strings.TrimSpace(v.text())
	if hash != "" && !IsHash(hash) {
		v.fail("is not a bcrypt hash; paste the 60 characters that `fixvenue passwd` prints")
	}
	return hash
}

// resolved reports whether the variable or the file that a value names is wanted.
func (v value) resolved() bool {
	return v.reader.secrets || slices.ContainsFunc(v.reader.needed, func(start string) bool { return strings.HasPrefix(v.key, start) })
}
