package admin

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"net/http"
	"strings"
	"time"

	"fixvenue/config"
)

// caller is who makes a call.
type caller struct {
	config.Token
	byLink  bool // and so may only sign in
	relayed bool // through etcd, and so has neither a secret nor an address
}

type callerKey struct{}

func (c caller) making(r *http.Request) *http.Request {
	return r.WithContext(context.WithValue(r.Context(), callerKey{}, c))
}

var (
	errNoToken = errors.New("the token is missing, wrong or expired; send `Authorization: Bearer TOKEN`, with one from the configuration's admin keys, or else from data_dir/admin.token")
	errNoTLS   = errors.New("the admin port has no TLS, so the API and the console answer only on loopback; set admin.tls, and replace any token that has been sent here")

	crossOrigin = http.NewCrossOriginProtection()
)

// private reports whether nobody else can have read a request.
func private(r *http.Request) bool { return r.TLS != nil || source(r).IsLoopback() }

func (p *Port) authenticate(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	// A page from another site has no business reading either, and Check lets GET pass.
	if crossOrigin.Check(&http.Request{Method: http.MethodPost, Header: r.Header, Host: r.Host, URL: r.URL}) != nil {
		fail(w, http.StatusForbidden, errors.New("the request comes from another site's page; use the venue's own console"))
		return
	}
	guesses := p.limits.guesses
	if guesses.byAddress.Exhausted(source(r), now()) { // before looking, or the answer would still tell right from wrong
		guesses.refuse(w, 0)
		return
	}
	scheme, offered, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	who, known := p.identify(offered)
	switch {
	case !known || !strings.EqualFold(scheme, "Bearer"):
		if offered != "" {
			guesses.byAddress.Take(source(r), now())
		} else if !p.limits.scrapes.admit(w, r) {
			return
		}
		w.Header().Set("WWW-Authenticate", "Bearer")
		fail(w, http.StatusUnauthorized, errNoToken)
	case !private(r):
		fail(w, http.StatusForbidden, errNoTLS)
	default:
		p.api.ServeHTTP(w, who.making(r))
	}
}

func (p *Port) identify(offered string) (caller, bool) {
	claimed := readPass(offered)
	for _, token := range p.Tokens {
		switch {
		case token.Secret == "": // an engine does not look them up
		case equal(offered, token.Secret):
			return caller{Token: token}, true
		case time.Now().Before(claimed.expires) && equal(offered, claimed.signed(token)):
			return caller{Token: token, byLink: claimed.kind != consolePass}, true
		}
	}
	return caller{}, false
}

func equal(a, b string) bool {
	x, y := sha256.Sum256([]byte(a)), sha256.Sum256([]byte(b))
	return subtle.ConstantTimeCompare(x[:], y[:]) == 1
}

type identity struct {
	Name string        `json:"name"`
	Role config.Access `json:"role"`
}

func (c *call) whoAmI() (identity, error) { return identity{c.who.Name, c.who.Access}, nil }

type signedIn struct {
	Token   string    `json:"token"`
	Expires time.Time `json:"expires"`
}

func (c *call) signIn() (signedIn, error) {
	p := pass{consolePass, time.Now().Add(passLasts).UTC().Truncate(time.Second)}
	return signedIn{p.signed(c.who.Token), p.expires}, nil
}
