package admin

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"strconv"
	"strings"
	"time"

	"fixvenue/config"
)

// A pass stands in for a token until it expires, so that no terminal, log or browser need hold the token itself.
// It is signed with the token: every gateway can check it without keeping anything, and a new token ends it.
type pass struct {
	kind    passKind
	expires time.Time
}

type passKind string

const (
	linkPass    passKind = "link" // good only for signing in
	consolePass passKind = "pass"

	// LinkLasts is how long a link can sign in.
	LinkLasts = 15 * time.Minute
	passLasts = 7 * 24 * time.Hour
)

// Link returns an address that signs in to the console at url as the token's bearer. Browsers keep a fragment to themselves.
func Link(url string, token config.Token) string {
	return strings.TrimSuffix(url, "/") + "/#token=" + pass{linkPass, time.Now().Add(LinkLasts)}.signed(token)
}

func (p pass) signed(token config.Token) string {
	claim := fmt.Sprintf("%s.%d.", p.kind, p.expires.Unix())
	mac := hmac.New(sha256.New, []byte(token.Secret))
	mac.Write([]byte(claim))
	return claim + base64.RawURLEncoding.EncodeToString(mac.Sum(nil))
}

// readPass returns what text claims to be. It is genuine only if signing that gives the same text.
func readPass(text string) pass {
	kind, rest, _ := strings.Cut(text, ".")
	seconds, _, _ := strings.Cut(rest, ".")
	expires, _ := strconv.ParseInt(seconds, 10, 64)
	return pass{passKind(kind), time.Unix(expires, 0).UTC()}
}
